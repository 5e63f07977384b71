#include "common/simd/limits.h"

#include "common/simd/begin.h"

void RN_KERNEL(rn_find_limits)(const double *const values, const size_t n, rn_limits *const limits)
{
    vd low = vd_splat(INFINITY), high = vd_splat(-INFINITY);
    vd_mask seen = {0};
    size_t i = 0;
    for (; i + VD_LANES <= n; i += VD_LANES) {
        const vd value = vd_load(values + i);
        low = vd_min(value, low);
        high = vd_max(value, high);
        seen -= (vd_mask)(value <= high);
    }
    double least = INFINITY, most = -INFINITY;
    size_t n_seen = 0;
    for (; i < n; i++) {
        least = values[i] < least ? values[i] : least;
        most = values[i] > most ? values[i] : most;
        n_seen += values[i] <= most;
    }
    RN_UNROLL
    for (size_t lane = 0; lane < VD_LANES; lane++) {
        least = low[lane] < least ? low[lane] : least;
        most = high[lane] > most ? high[lane] : most;
        n_seen += (size_t)seen[lane];
    }
    /* Which of two zeros came first depends on the vectors' width. */
    *limits = (rn_limits){least + 0.0, most + 0.0, n - n_seen};
}

size_t RN_KERNEL(rn_count_equal)(const double *const values, const size_t n, const double value)
{
    vd_mask counts = {0};
    size_t i = 0, count = 0;
    for (; i + VD_LANES <= n; i += VD_LANES)
        counts -= (vd_mask)(vd_load(values + i) == value);
    for (; i < n; i++)
        count += values[i] == value;
    RN_UNROLL
    for (size_t lane = 0; lane < VD_LANES; lane++)
        count += (size_t)counts[lane];
    return count;
}

#include "common/simd/end.h"
