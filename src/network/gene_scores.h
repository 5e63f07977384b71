#ifndef RN_NETWORK_GENE_SCORES_H
#define RN_NETWORK_GENE_SCORES_H

#include "common/ranks.h"

typedef struct {
    rn_submatrix x;        /* all rows of some genes; a gap holds more than any measured value */
    const int *n_measured; /* for each gene of `x`, at least 2 */
    const double *table;   /* the score of each rank, with mean 0 and variance 1 */
    const double *basis;   /* n_rows by n_basis, orthonormal, with the constant in its span */
    size_t n_basis;
    /* A level is at most this many times as far from the median as the third most extreme on
     * either side. INFINITY leaves all as they are. */
    double wild_ratio;
} rn_gene_table;

/* `scores` and `levels` are n_rows by genes. Their columns have `basis` projected out, zeros in
 * the gaps, and length 1, or 0 for a gene that `basis` explains. The others have a value a gene. */
typedef struct {
    double *scores;         /* normal scores; tied values share the mean of theirs */
    double *levels;         /* the values themselves */
    double *tie_correction; /* the scores' standard deviation before the projection */
    double *skewness;       /* of the levels */
    int *is_wild;           /* whether a level was pulled in */
} rn_gene_scores;

void rn_score_genes(const rn_context *context, const rn_gene_table *genes,
                    const rn_gene_scores *out);

#endif
