#ifndef RN_NETWORK_SIMD_COLUMNS_H
#define RN_NETWORK_SIMD_COLUMNS_H

#include <stddef.h>

#include "common/simd/isa.h"

/* The width of the dense matrices that a sparse one is multiplied with. They are stored by row. */
enum { RN_COMPONENTS = 32 };

/* For each of a sparse column's `n` entries, adds values[k] * `row` to row rows[k] of `matrix`. */
RN_DECLARE_KERNEL(void, rn_scatter_row, const int *rows, const double *values, size_t n,
                  const float *row, float *matrix);

/* out = the sum over a sparse column's `n` entries of values[k] times row rows[k] of `matrix`. */
RN_DECLARE_KERNEL(void, rn_gather_rows, const int *rows, const double *values, size_t n,
                  const float *matrix, float *out);

#endif
