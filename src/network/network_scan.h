#ifndef RN_NETWORK_NETWORK_SCAN_H
#define RN_NETWORK_NETWORK_SCAN_H

#include "network/best_pairs.h"
#include "network/simd/network_tiles.h"
#include "network/simd/regulator_sets.h"

/* Passes over a strip of a genes-by-genes product, which is formed a tile at a time. */
typedef struct {
    const float *packed; /* as in common/simd/products.h */
    size_t depth;
    size_t n_rows;   /* the strip's rows are the first n_rows genes */
    size_t from, to; /* and these are its columns; `from` is a multiple of RN_PANEL */
} rn_strip;

/* Adds the fourth powers in each column of the strip to `sums`, which starts at `from`. */
void rn_scan_fourth_powers(const rn_context *context, const rn_strip *strip, double *sums);

/* Gives each column its RN_SHORTLIST rows with the greatest value^2 * weights[row], best first, as
 * `rows` (-1 where there are too few) and their `values`. Offers each pair of a row with a later
 * column to `keepers`, scored by value^2 times its greater weight. `weights` is padded as
 * network/simd/network_tiles.h asks. */
void rn_scan_shortlists(const rn_context *context, const rn_strip *strip, const float *weights,
                        int *rows, double *values, rn_best_pairs *keepers);

/* Fills the RN_CORRELATION_BINS `counts` as rn_count_correlations() describes. */
void rn_scan_correlations(const rn_context *context, const rn_strip *strip, const float *weights,
                          double *counts);

#endif
