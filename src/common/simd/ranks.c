#include "common/simd/ranks.h"

#include "common/simd/begin.h"

static void sort_with_origins(const rn_sorter *const sorter, double *const sorted,
                              double *const origin)
{
    const uint32_t *const exchanges = sorter->exchanges;
    for (size_t e = 0, end = 2 * sorter->n_exchanges; e < end; e += 2) {
        const size_t low = (size_t)exchanges[e] * VD_LANES;
        const size_t high = (size_t)exchanges[e + 1] * VD_LANES;
        const vd a = vd_load(sorted + low), b = vd_load(sorted + high);
        const vd from_a = vd_load(origin + low), from_b = vd_load(origin + high);
        const vd_mask swap = (vd_mask)(b < a);
        vd_store(sorted + low, vd_min(b, a));
        vd_store(sorted + high, vd_max(a, b));
        vd_store(origin + low, vd_select(swap, from_b, from_a));
        vd_store(origin + high, vd_select(swap, from_a, from_b));
    }
}

/* The rank `position`, or `run` where the value equals its neighbour's. */
RN_INLINE vd extend_run(const vd run, const vd value, const vd neighbour, const size_t position)
{
    return vd_select((vd_mask)(value == neighbour), run, vd_splat((double)position));
}

static vd rank_lanes(const rn_sorter *const sorter, double *const lanes, double *const scratch)
{
    const size_t n = sorter->n_rows;
    double *const sorted = scratch, *const origin = sorted + n * VD_LANES;
    double *const first = origin + n * VD_LANES;
    for (size_t i = 0; i < n; i++) {
        vd_store(sorted + i * VD_LANES, vd_load(lanes + i * RN_RANK_BLOCK));
        vd_store(origin + i * VD_LANES, vd_splat((double)i));
    }
    sort_with_origins(sorter, sorted, origin);

    vd run = {0}, neighbour = vd_splat(NAN), ties = {0};
    for (size_t i = 0; i < n; i++) {
        const vd value = vd_load(sorted + i * VD_LANES);
        run = extend_run(run, value, neighbour, i + 1);
        vd_store(first + i * VD_LANES, run);
        neighbour = value;
    }
    neighbour = vd_splat(NAN);
    for (size_t i = n; i-- > 0;) {
        const vd value = vd_load(sorted + i * VD_LANES), start = vd_load(first + i * VD_LANES);
        run = extend_run(run, value, neighbour, i + 1);
        neighbour = value;
        const vd rank = (start + run) * 0.5, n_tied = run - start + 1.0;
        ties += n_tied * n_tied - 1.0;
        RN_UNROLL
        for (size_t lane = 0; lane < VD_LANES; lane++)
            lanes[(size_t)(int32_t)origin[i * VD_LANES + lane] * RN_RANK_BLOCK + lane] = rank[lane];
    }
    return ties;
}

void RN_KERNEL(rn_rank_block)(const rn_sorter *const sorter, double *const block,
                              double *const scratch, double *const ties)
{
    for (size_t column = 0; column < RN_RANK_BLOCK; column += VD_LANES)
        vd_store(ties + column, rank_lanes(sorter, block + column, scratch));
}

void RN_KERNEL(rn_sum_block_rows)(const double *const block, const uint32_t *const rows,
                                  const size_t n_rows, double *const sums)
{
    for (size_t column = 0; column < RN_RANK_BLOCK; column += VD_LANES) {
        vd even = {0}, odd = {0};
        size_t i = 0;
        for (; i + 1 < n_rows; i += 2) {
            even += vd_load(block + (size_t)rows[i] * RN_RANK_BLOCK + column);
            odd += vd_load(block + (size_t)rows[i + 1] * RN_RANK_BLOCK + column);
        }
        if (i < n_rows)
            even += vd_load(block + (size_t)rows[i] * RN_RANK_BLOCK + column);
        vd_store(sums + column, even + odd);
    }
}

void RN_KERNEL(rn_weigh_block_rows)(const double *const block, const double *const weights,
                                    const size_t n_rows, double *const sums)
{
    for (size_t column = 0; column < RN_RANK_BLOCK; column += VD_LANES) {
        vd even = {0}, odd = {0};
        size_t i = 0;
        for (; i + 1 < n_rows; i += 2) {
            even += weights[i] * vd_load(block + i * RN_RANK_BLOCK + column);
            odd += weights[i + 1] * vd_load(block + (i + 1) * RN_RANK_BLOCK + column);
        }
        if (i < n_rows)
            even += weights[i] * vd_load(block + i * RN_RANK_BLOCK + column);
        vd_store(sums + column, even + odd);
    }
}

#include "common/simd/end.h"
