#ifndef RN_NETWORK_SIMD_NETWORK_TILES_H
#define RN_NETWORK_SIMD_NETWORK_TILES_H

#include <stddef.h>
#include <stdint.h>

#include "common/simd/isa.h"

enum { RN_TILE = 128, RN_CORRELATION_BINS = 16384 };

/* Part of a genes-by-genes product: gene `row + i` with gene `column + j` is at
 * values[i * RN_TILE + j]. A gene with itself is zero. Kernels read, and ignore, the columns from
 * n_columns to the next multiple of RN_MOST_FLOATS, so arrays by gene must be padded likewise. */
typedef struct {
    const float *values;
    size_t row, n_rows, column, n_columns;
} rn_tile;

/* Adds each column's fourth powers to sums[j]. */
RN_DECLARE_KERNEL(void, rn_add_fourth_powers, const rn_tile *tile, double *sums);

/* Lists, row by row, the places whose squared value times the greater of the two genes' weights
 * is at least floors[j], and returns their number. */
RN_DECLARE_KERNEL(size_t, rn_find_strong_pairs, const rn_tile *tile, const float *weights,
                  const float *floors, uint16_t *places);

/* For each pair of a gene with a later one, counts the absolute value times the greater of their
 * weights (at most 1) in one of RN_CORRELATION_BINS equal bins on 0 to 1. */
RN_DECLARE_KERNEL(void, rn_count_correlations, const rn_tile *tile, const float *weights,
                  uint64_t *counts);

#endif
