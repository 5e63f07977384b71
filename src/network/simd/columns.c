#include "network/simd/columns.h"

#include "common/simd/begin.h"

/* The number of partial sums is the same at every vector width, and so are the bits. */
enum { PARTIAL_SUMS = 2 * RN_MOST_DOUBLES, ROW_VECTORS = RN_COMPONENTS / VF_LANES };

double RN_KERNEL(rn_dot)(const double *const a, const double *const b, const size_t n)
{
    vd sums[PARTIAL_SUMS / VD_LANES] = {0};
    size_t i = 0;
    for (; i + PARTIAL_SUMS <= n; i += PARTIAL_SUMS) {
        RN_UNROLL
        for (size_t k = 0; k < PARTIAL_SUMS; k += VD_LANES)
            sums[k / VD_LANES] += vd_load(a + i + k) * vd_load(b + i + k);
    }
    double lanes[PARTIAL_SUMS], total = 0;
    memcpy(lanes, sums, sizeof lanes);
    for (; i < n; i++)
        lanes[i % PARTIAL_SUMS] += a[i] * b[i];
    for (size_t k = 0; k < PARTIAL_SUMS; k += 4)
        total += (lanes[k] + lanes[k + 1]) + (lanes[k + 2] + lanes[k + 3]);
    return total;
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

void RN_KERNEL(rn_scatter_row)(const int *const rows, const double *const values, const size_t n,
                               const float *const row, float *const matrix)
{
    for (size_t k = 0; k < n; k++) {
        float *const to = matrix + (size_t)rows[k] * RN_COMPONENTS;
        const float value = (float)values[k];
        RN_UNROLL
        for (size_t c = 0; c < RN_COMPONENTS; c += VF_LANES)
            vf_store(to + c, vf_load(to + c) + value * vf_load(row + c));
    }
}

void RN_KERNEL(rn_gather_rows)(const int *const rows, const double *const values, const size_t n,
                               const float *const matrix, float *const out)
{
    vf sums[ROW_VECTORS] = {0};
    for (size_t k = 0; k < n; k++) {
        const float *const from = matrix + (size_t)rows[k] * RN_COMPONENTS;
        RN_UNROLL
        for (size_t v = 0; v < ROW_VECTORS; v++)
            sums[v] += (float)values[k] * vf_load(from + v * VF_LANES);
    }
    memcpy(out, sums, sizeof sums);
}

#include "common/simd/end.h"
