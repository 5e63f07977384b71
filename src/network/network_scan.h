#ifndef RN_NETWORK_NETWORK_SCAN_H
#define RN_NETWORK_NETWORK_SCAN_H

#include "network/best_pairs.h"
#include "network/simd/network_tiles.h"

/* Passes over a strip of the matrix left' * right, which is formed a tile at a time. Both factors
 * are packed as in common/simd/products.h. Where they are NULL, the matrix is `formed`:
 * column-major with `depth` rows, and yet to be multiplied by its weights. */
typedef struct {
    const float *left, *right;
    const double *formed, *row_weights, *column_weights;
    size_t depth;
} rn_factors;

typedef struct {
    size_t n_rows;
    size_t from, to; /* the columns; `from` is a multiple of RN_PANEL */
    /* For every column of the matrix, the row that is the same gene, or n_rows or more for none.
     * That place is passed over. */
    const int *own_rows;
} rn_strip;

/* `column_sums`, which starts at `from`, gets each column's sum of squares. `row_sums` gets each
 * row's sum of its shares of those. Both start as zeros. */
void rn_scan_squares(const rn_context *context, const rn_factors *factors, const rn_strip *strip,
                     double *column_sums, double *row_sums);

/* The strongest places of a strip, by the strength of rn_find_strong_pairs(). */
typedef struct {
    float negative;
    size_t n_slots;       /* for each column, at least 1 */
    int *rows;            /* each column's best rows, best first; -1 where there are too few */
    double *values;       /* and their values */
    rn_best_pairs *pairs; /* one for each thread, for the best (row, column) of all; or NULL */
} rn_strongest;

void rn_scan_strongest(const rn_context *context, const rn_factors *factors, const rn_strip *strip,
                       const rn_strongest *out);

/* The test of association, as pair_sizes() in R defines it. Arrays by gene are padded as
 * network/simd/network_tiles.h asks. */
typedef struct {
    const rn_factors *levels, *scores; /* their correlations; `scores` may be NULL */
    const float *skews, *tie_correction;
    /* With gaps, three matrices: the share of the row gene's squares that lies in the samples that
     * have both genes; the same for the column gene; and those samples' number. Or else NULL. */
    const rn_factors *overlap;
    const float *independence; /* by gene; NULL if all are 1 and there are no gaps */
    double n_samples, n_terms, df, small_sample;
} rn_association;

/* Counts the size of each pair of a row with a later column, in RN_CORRELATION_BINS equal bins on
 * 0 to 1. */
void rn_scan_association(const rn_context *context, const rn_association *test,
                         const rn_strip *strip, double *counts);

#endif
