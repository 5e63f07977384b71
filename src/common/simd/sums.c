#include "common/simd/sums.h"

#include "common/simd/products.h"

#include "common/simd/begin.h"

/* The number of partial sums is the same at every vector width, and so are the bits. */
enum { PARTIAL_SUMS = 2 * RN_MOST_DOUBLES };

RN_INLINE double add_up(const double *const lanes)
{
    double total = 0;
    for (size_t k = 0; k < PARTIAL_SUMS; k += 4)
        total += (lanes[k] + lanes[k + 1]) + (lanes[k + 2] + lanes[k + 3]);
    return total;
}

double RN_KERNEL(rn_dot)(const double *const a, const double *const b, const size_t n)
{
    vd sums[PARTIAL_SUMS / VD_LANES] = {0};
    size_t i = 0;
    for (; i + PARTIAL_SUMS <= n; i += PARTIAL_SUMS) {
        RN_UNROLL
        for (size_t k = 0; k < PARTIAL_SUMS; k += VD_LANES)
            sums[k / VD_LANES] += vd_load(a + i + k) * vd_load(b + i + k);
    }
    double lanes[PARTIAL_SUMS];
    memcpy(lanes, sums, sizeof lanes);
    for (; i < n; i++)
        lanes[i % PARTIAL_SUMS] += a[i] * b[i];
    return add_up(lanes);
}

double RN_KERNEL(rn_centre)(double *const values, const size_t n)
{
    const double origin = values[0];
    vd sums[PARTIAL_SUMS / VD_LANES] = {0};
    size_t i = 0;
    for (; i + PARTIAL_SUMS <= n; i += PARTIAL_SUMS) {
        RN_UNROLL
        for (size_t k = 0; k < PARTIAL_SUMS; k += VD_LANES)
            sums[k / VD_LANES] += vd_load(values + i + k) - origin;
    }
    double lanes[PARTIAL_SUMS];
    memcpy(lanes, sums, sizeof lanes);
    for (; i < n; i++)
        lanes[i % PARTIAL_SUMS] += values[i] - origin;
    const double mean = origin + add_up(lanes) / (double)n;
    for (i = 0; i + VD_LANES <= n; i += VD_LANES)
        vd_store(values + i, vd_load(values + i) - mean);
    for (; i < n; i++)
        values[i] -= mean;
    return mean;
}

void RN_KERNEL(rn_add_multiple)(double *const to, const double factor, const double *const from,
                                const size_t n)
{
    size_t i = 0;
    for (; i + VD_LANES <= n; i += VD_LANES)
        vd_store(to + i, vd_load(to + i) + factor * vd_load(from + i));
    for (; i < n; i++)
        to[i] += factor * from[i];
}

void RN_KERNEL(rn_panel_distances)(const double *const panel, const double *const point,
                                   const size_t n_dimensions, double *const distances)
{
    enum { VECTORS = 4 };
    for (size_t first = 0; first < RN_PANEL; first += (size_t)VECTORS * VD_LANES) {
        vd sums[VECTORS] = {0};
        for (size_t i = 0; i < n_dimensions; i++) {
            RN_UNROLL
            for (size_t k = 0; k < VECTORS; k++) {
                const vd step = vd_load(panel + i * RN_PANEL + first + k * VD_LANES) - point[i];
                sums[k] += step * step;
            }
        }
        memcpy(distances + first, sums, sizeof sums);
    }
}

#include "common/simd/end.h"
