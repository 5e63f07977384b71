#ifndef RN_COMMON_FENCES_H
#define RN_COMMON_FENCES_H

/* How far a single value may count when a mean or a scale is estimated. */

#include <stdbool.h>
#include <stddef.h>

#include "common/simd/isa.h"

/* In widths of the middle 80% of the values: 15 standard deviations of normal ones. */
#define RN_FENCE_REACH 6.0

typedef struct {
    double low, high;
} rn_fences;

/* The fences lie `reach` >= RN_FENCE_REACH widths beyond the middle 80% of n values (no NaN),
 * which are reordered; or at the next value, if one or two pass. Both are infinite if no value
 * passes either, if the middle has no width, or if n < 8. */
rn_fences rn_find_fences(rn_isa isa, double *values, size_t n, double reach);

static inline double rn_within(const double x, const rn_fences fences)
{
    return x < fences.low ? fences.low : x > fences.high ? fences.high : x;
}

#endif
