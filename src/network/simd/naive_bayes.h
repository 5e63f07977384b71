#ifndef RN_NETWORK_SIMD_NAIVE_BAYES_H
#define RN_NETWORK_SIMD_NAIVE_BAYES_H

#include "common/context.h"

/* The log of the sum of exp(-((x - mean) / sd)^2 / 2) over `n` values, n >= 1. It stays finite
 * where every term underflows. */
RN_DECLARE_KERNEL(double, rn_log_sum_gaussian, const double *x, size_t n, double mean, double sd);

#endif
