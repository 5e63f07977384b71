#ifndef RN_COMMON_NEIGHBOURS_H
#define RN_COMMON_NEIGHBOURS_H

#include "common/context.h"

/* Points are the columns of a complete matrix. */
typedef struct {
    const double *values;
    size_t n_dimensions, n_points;
} rn_points;

/* For each of the `probes`, its n_nearest < n_points nearest other points, the earlier on a tie.
 * `nearest` gets their 1-based numbers, and `distances` the squares of their distances; both are
 * n_nearest by n_probes. */
void rn_nearest_points(const rn_context *context, const rn_points *points, const int *probes,
                       size_t n_probes, size_t n_nearest, int *nearest, double *distances);

#endif
