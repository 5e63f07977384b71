#ifndef RN_NETWORK_GENE_PAIRS_H
#define RN_NETWORK_GENE_PAIRS_H

#include <stddef.h>

/* Listed pairs of the columns of a complete matrix. */
typedef struct {
    const double *values; /* samples by genes, column-major */
    size_t n_samples, n_genes;
    const int *first, *second; /* 0-based columns */
    size_t n_pairs;
} rn_gene_pairs;

static inline const double *rn_gene_values(const rn_gene_pairs *const pairs, const int gene)
{
    return pairs->values + (size_t)gene * pairs->n_samples;
}

#endif
