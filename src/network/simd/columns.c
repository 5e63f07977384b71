#include "network/simd/columns.h"

#include "common/simd/begin.h"

enum { ROW_VECTORS = RN_COMPONENTS / VF_LANES };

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
