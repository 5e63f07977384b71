#ifndef RN_CLASSIFY_ACTIVATION_H
#define RN_CLASSIFY_ACTIVATION_H

#include <math.h>
#include <stdbool.h>
#include <stddef.h>

#include "common/simd/isa.h"
#include "common/simd/rounding.h"

/* The shrunk model works on v = 1 / (1 + exp(-beta z)), with z = (x - centre) / scale. */

/* Keeps a marker that is constant within classes from having no variance. */
#define RN_VARIANCE_FLOOR 1e-8

/* A scaling is the centre and the scales below and above it. A constant marker's are zero. */
enum { RN_CENTRE, RN_SCALE_BELOW, RN_SCALE_ABOVE, RN_SCALING_LENGTH };

static inline double rn_activation(const double x, const double *const scaling, const double beta)
{
    const double offset = x - scaling[RN_CENTRE];
    const double scale = scaling[offset < 0 ? RN_SCALE_BELOW : RN_SCALE_ABOVE];
    return scale > 0 ? 1 / (1 + exp(-beta * (offset / scale))) : 0.5;
}

/* Learns a marker's scaling from its n >= 2 finite values, and fills their n activations. It is
 * the mean and standard deviation or, if `robust`, the median and a scale for each side of it,
 * which suits skewed values. An outlier counts only up to its fence. Safe on any thread. */
void rn_activate_marker(rn_isa isa, const double *x, size_t n, double beta, bool robust,
                        double *scaling, double *v);

#endif
