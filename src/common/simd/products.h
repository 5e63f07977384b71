#ifndef RN_COMMON_SIMD_PRODUCTS_H
#define RN_COMMON_SIMD_PRODUCTS_H

#include <stddef.h>

#include "common/simd/isa.h"

/* A packed matrix is a run of panels of RN_PANEL columns, each stored row by row, with zeros in
 * the columns that fill the last panel. Column c, a multiple of RN_PANEL, starts at c * depth. */
enum { RN_PANEL = 32 };

static inline size_t rn_packed_at(const size_t depth, const size_t row, const size_t column)
{
    return (column / RN_PANEL * depth + row) * RN_PANEL + column % RN_PANEL;
}

/* A tile of A'B: out[i * stride + j] is the sum over k of a[k, i] * b[k, j].
 * a, b      packed, with `depth` rows; they may be the same matrix
 * n_a, n_b  their columns, rounded up to RN_PANEL; fastest when a stays in the level-2 cache
 * Sums run in the order of k, so the bits are the same on every instruction set, and the same for
 * (i, j) as for (j, i). Any thread may call these. */
RN_DECLARE_KERNEL(void, rn_products_float, const float *a, size_t n_a, const float *b, size_t n_b,
                  size_t depth, float *out, size_t stride);
RN_DECLARE_KERNEL(void, rn_products_double, const double *a, size_t n_a, const double *b,
                  size_t n_b, size_t depth, double *out, size_t stride);

#endif
