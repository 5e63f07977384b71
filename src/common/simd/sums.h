#ifndef RN_COMMON_SIMD_SUMS_H
#define RN_COMMON_SIMD_SUMS_H

#include <stddef.h>

#include "common/simd/isa.h"

RN_DECLARE_KERNEL(double, rn_dot, const double *a, const double *b, size_t n);

/* Takes their mean off n > 0 values, and gives it. A constant becomes exactly zero. */
RN_DECLARE_KERNEL(double, rn_centre, double *values, size_t n);

/* to += factor * from; the two must not overlap. */
RN_DECLARE_KERNEL(void, rn_add_multiple, double *to, double factor, const double *from, size_t n);

/* The squared distances from one `point` to each of a panel of points: see products.h. */
RN_DECLARE_KERNEL(void, rn_panel_distances, const double *panel, const double *point,
                  size_t n_dimensions, double *distances);

#endif
