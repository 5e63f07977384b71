#ifndef RN_CLASSIFY_SIMD_PUBLISHED_SIGMOID_H
#define RN_CLASSIFY_SIMD_PUBLISHED_SIGMOID_H

#include <stddef.h>

#include "common/simd/isa.h"

/* Replaces each z by 1 / (1 + exp(-beta z^2)). An infinite z gives 1. */
RN_DECLARE_KERNEL(void, rn_published_sigmoid, double *z, size_t length, double beta);

#endif
