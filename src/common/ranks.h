#ifndef RN_COMMON_RANKS_H
#define RN_COMMON_RANKS_H

#include "common/context.h"
#include "common/simd/ranks.h"
#include "common/submatrix.h"

/* The mid-ranks of n_columns <= RN_RANK_BLOCK neighbouring columns of a submatrix. */
typedef struct {
    size_t first_column, n_columns;
    const double *ranks; /* ranks[row * RN_RANK_BLOCK + column], from 1 */
    const double *ties;  /* for each column, the sum of t^3 - t over its groups of t equal values */
} rn_ranked_block;

/* `x` may have NULL indices. NaN ranks last.
 * Ranks each column within the submatrix's rows, and hands every block to `visit`, in any order
 * and on any of the context's threads. */
void rn_visit_ranks(const rn_context *context, const rn_submatrix *x,
                    void (*visit)(const rn_ranked_block *block, void *data), void *data);

/* Fills `ranks`, which is shaped as `x`, with the mid-ranks rounded down. That keeps their order
 * and their ties. A gap gets 0. The first does one block, and both need `x` to have its `rows`. */
void rn_store_whole_ranks(const rn_submatrix *x, const rn_ranked_block *block, int *ranks);
void rn_whole_ranks(const rn_context *context, const rn_submatrix *x, int *ranks);

#endif
