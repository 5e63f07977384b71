#ifndef RN_COMMON_SIMD_RANKS_H
#define RN_COMMON_SIMD_RANKS_H

#include <stddef.h>
#include <stdint.h>

#include "common/simd/isa.h"

/* A block holds this many columns side by side: block[row * RN_RANK_BLOCK + column]. */
enum { RN_RANK_BLOCK = RN_MOST_DOUBLES };

/* A sorting network: the same exchanges sort any column, so columns fill vector lanes. */
typedef struct {
    size_t n_rows, n_exchanges;
    const uint32_t *exchanges; /* pairs of rows, the lower first */
} rn_sorter;

/* Replaces a block of values (no NaN) by their mid-ranks, from 1.
 * scratch  3 * n_rows * RN_RANK_BLOCK doubles
 * ties     for each column, the sum of t^3 - t over its groups of t equal values */
RN_DECLARE_KERNEL(void, rn_rank_block, const rn_sorter *sorter, double *block, double *scratch,
                  double *ties);

/* sums[column] = the sum of the block over `rows`. Sums of ranks are exact. */
RN_DECLARE_KERNEL(void, rn_sum_block_rows, const double *block, const uint32_t *rows, size_t n_rows,
                  double *sums);

/* sums[column] = the sum over all of the block's rows, each times its weight. */
RN_DECLARE_KERNEL(void, rn_weigh_block_rows, const double *block, const double *weights,
                  size_t n_rows, double *sums);

#endif
