#ifndef RN_COMMON_RADIX_RANKS_H
#define RN_COMMON_RADIX_RANKS_H

#include "common/context.h"

/* One thread's memory for ranking. */
typedef struct {
    uint64_t *items, *spare;
    uint32_t *counts;
} rn_radix_scratch;

rn_radix_scratch rn_new_radix_scratch(const rn_context *context, size_t n);

/* Replaces n values (no NaN) by their mid-ranks, from 1, and gives the sum of t^3 - t over the
 * groups of t equal ones. */
double rn_radix_ranks(double *values, size_t n, const rn_radix_scratch *scratch);

#endif
