#ifndef RN_NETWORK_GENE_SCORES_H
#define RN_NETWORK_GENE_SCORES_H

#include "common/ranks.h"

/* Normal scores of each gene, with the columns of `basis` projected out, scaled to unit length.
 * table     the score of each rank; tied values share the mean of theirs
 * basis     n_rows by n_basis, orthonormal, with the constant in its span
 * scores    n_rows by n_columns; all zero for a gene that `basis` explains
 * fidelity  each gene's standard deviation before the projection, which ties reduce */
void rn_gene_scores(const rn_context *context, const rn_submatrix *x, const double *table,
                    const double *basis, size_t n_basis, double *scores, double *fidelity);

/* The inner product of columns first[k] and second[k] of `scores`, for each pair k. */
void rn_pair_correlations(const rn_context *context, const double *scores, size_t n_samples,
                          const int *first, const int *second, size_t n_pairs, double *out);

#endif
