#include "classify/simd/activation.h"

#include "classify/activation.h"

#include "common/simd/begin.h"

RN_INLINE vd offsets(const double *const x, const rn_fences *const fences, const double centre)
{
    return vd_min(vd_max(vd_load(x), vd_splat(fences->low)), vd_splat(fences->high)) - centre;
}

/* The values from `first` on, or if they are too few, a copy in `spare` with `padding` after them.
 */
RN_INLINE const double *whole_block(const double *const x, const size_t first, const size_t n,
                                    const double padding, double *const spare)
{
    if (first + RN_MOST_DOUBLES <= n)
        return x + first;
    for (size_t k = 0; k < RN_MOST_DOUBLES; k++)
        spare[k] = first + k < n ? x[first + k] : padding;
    return spare;
}

void RN_KERNEL(rn_sum_sides)(const double *const x, const size_t n, const rn_fences *const fences,
                             const double centre, double *const sides)
{
    const vd zero = {0};
    vd below[RN_MOST_DOUBLES / VD_LANES] = {0}, above[RN_MOST_DOUBLES / VD_LANES] = {0};
    double spare[RN_MOST_DOUBLES];
    for (size_t i = 0; i < n; i += RN_MOST_DOUBLES) {
        const double *const block = whole_block(x, i, n, centre, spare);
        RN_UNROLL
        for (size_t k = 0; k < RN_MOST_DOUBLES; k += VD_LANES) {
            const vd offset = offsets(block + k, fences, centre);
            below[k / VD_LANES] -= vd_min(offset, zero);
            above[k / VD_LANES] += vd_max(offset, zero);
        }
    }
    sides[0] = sides[1] = 0;
    for (size_t k = 0; k < RN_MOST_DOUBLES; k++) {
        sides[0] += below[k / VD_LANES][k % VD_LANES];
        sides[1] += above[k / VD_LANES][k % VD_LANES];
    }
}

void RN_KERNEL(rn_activate)(const double *const x, const size_t n, const rn_fences *const fences,
                            const double *const scaling, const double beta, double *const v)
{
    const double centre = scaling[RN_CENTRE];
    const vd zero = {0}, below = vd_splat(scaling[RN_SCALE_BELOW]),
             above = vd_splat(scaling[RN_SCALE_ABOVE]);
    double spare[RN_MOST_DOUBLES];
    for (size_t i = 0; i < n; i += RN_MOST_DOUBLES) {
        const double *const block = whole_block(x, i, n, centre, spare);
        double *const out = block == spare ? spare : v + i;
        for (size_t k = 0; k < RN_MOST_DOUBLES; k += VD_LANES) {
            const vd offset = offsets(block + k, fences, centre);
            const vd scale = vd_select((vd_mask)(offset < zero), below, above);
            const vd z = vd_select((vd_mask)(scale > zero), offset / scale, zero);
            vd_store(out + k, 1.0 / (1.0 + vd_exp(-beta * z)));
        }
        if (out == spare)
            memcpy(v + i, spare, (n - i) * sizeof *v);
    }
}

#include "common/simd/end.h"
