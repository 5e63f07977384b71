#ifndef RN_CLASSIFY_SIMD_ACTIVATION_H
#define RN_CLASSIFY_SIMD_ACTIVATION_H

#include "common/fences.h"

/* Each of the n > 0 values counts only up to the `fences`. */

/* sides[0] is the summed distance of the values below `centre` from it, and sides[1] of those
 * above. */
RN_DECLARE_KERNEL(void, rn_sum_sides, const double *x, size_t n, const rn_fences *fences,
                  double centre, double *sides);

/* As rn_activation() of each value, to within a few units in the last place. */
RN_DECLARE_KERNEL(void, rn_activate, const double *x, size_t n, const rn_fences *fences,
                  const double *scaling, double beta, double *v);

#endif
