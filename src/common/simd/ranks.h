#ifndef RN_COMMON_SIMD_RANKS_H
#define RN_COMMON_SIMD_RANKS_H

#include <stddef.h>
#include <stdint.h>

#include "common/simd/isa.h"

/* A block holds this many columns side by side: block[row * RN_RANK_BLOCK + column]. */
enum { RN_RANK_BLOCK = RN_MOST_DOUBLES };

/* A row of keys has room for the widest vector. */
enum { RN_KEY_LANES = 2 * RN_MOST_DOUBLES };

/* A sorting network: the same exchanges sort any column, so columns fill vector lanes. */
typedef struct {
    size_t n_rows, n_exchanges;
    const uint32_t *exchanges; /* pairs of rows, the lower first */
    uint32_t row_mask;         /* low bits, enough to number the rows */
} rn_sorter;

/* Sorts each column of a block of values (no NaN, at least one row) roughly, into
 * keys[place * RN_KEY_LANES + column]. A key's bits under the mask are its row. Keys whose other
 * bits agree may be in any order, and equal values are always among them. Bit c of the result is
 * set if column c has any such. */
RN_DECLARE_KERNEL(uint32_t, rn_sort_keys, const rn_sorter *sorter, const double *block,
                  float *keys);

/* sums[column] = the sum of the block over `rows`. Sums of ranks are exact. */
RN_DECLARE_KERNEL(void, rn_sum_block_rows, const double *block, const uint32_t *rows, size_t n_rows,
                  double *sums);

/* sums[column] = the sum over all of the block's rows, each times its weight. */
RN_DECLARE_KERNEL(void, rn_weigh_block_rows, const double *block, const double *weights,
                  size_t n_rows, double *sums);

#endif
