#ifndef RN_NETWORK_SIMD_NETWORK_TILES_H
#define RN_NETWORK_SIMD_NETWORK_TILES_H

#include <stddef.h>
#include <stdint.h>

#include "common/simd/isa.h"

enum { RN_TILE = 128, RN_CORRELATION_BINS = 16384 };

/* Part of a genes-by-genes matrix: row `row + i` of column `column + j` is at
 * values[i * RN_TILE + j]. Kernels read, and ignore, the columns from n_columns to the next
 * multiple of RN_MOST_FLOATS, so arrays by gene must be padded likewise. */
typedef struct {
    float *values;
    size_t row, n_rows, column, n_columns;
} rn_tile;

/* Adds each column's squares to sums[j]. */
RN_DECLARE_KERNEL(void, rn_add_column_squares, const rn_tile *tile, double *sums);

/* sums[i] is the sum of row i's squares, each times weights[j], which has RN_TILE values. */
RN_DECLARE_KERNEL(void, rn_weigh_row_squares, const rn_tile *tile, const float *weights,
                  float *sums);

/* Lists, row by row, the places whose strength is at least floors[j], and returns their number.
 * The strength of a value is its size, times `negative` if it is below zero. */
RN_DECLARE_KERNEL(size_t, rn_find_strong_pairs, const rn_tile *tile, float negative,
                  const float *floors, uint16_t *places);

/* Each lowers the `sizes`, which are laid out as the tile is, to at most the size of a correlation
 * r: the first |r| times the greater of the two genes' weights, and the second
 * |r| / sqrt(1 + |r| times the product of their `skews`). */
RN_DECLARE_KERNEL(void, rn_limit_by_ties, const rn_tile *tile, const float *weights, float *sizes);
RN_DECLARE_KERNEL(void, rn_limit_by_skews, const rn_tile *tile, const float *skews, float *sizes);

/* How a pair's degrees of freedom follow from the test's `df`. */
typedef struct {
    const float *independence; /* by gene: a pair has the product of two, times `df` */
    /* NULL, or the three tiles of rn_association's `overlap`, one after another. */
    const float *overlap;
    float n_samples, n_terms, df, small_sample;
} rn_pair_freedom;

/* Replaces each size by the correlation on the test's degrees of freedom that is as unlikely as it
 * is on the pair's own. */
RN_DECLARE_KERNEL(void, rn_to_common_df, const rn_tile *sizes, const rn_pair_freedom *freedom);

#endif
