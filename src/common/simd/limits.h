#ifndef RN_COMMON_SIMD_LIMITS_H
#define RN_COMMON_SIMD_LIMITS_H

#include <stddef.h>

#include "common/simd/isa.h"

typedef struct {
    double least, most; /* infinite if there is no value; never minus zero */
    size_t n_missing;
} rn_limits;

/* Of n values, among which NaN is missing. */
RN_DECLARE_KERNEL(void, rn_find_limits, const double *values, size_t n, rn_limits *limits);

RN_DECLARE_KERNEL(size_t, rn_count_equal, const double *values, size_t n, double value);

#endif
