#include "common/simd/ranks.h"

#include "common/simd/begin.h"

/* Far enough inside a float's range for the difference of two to be doubled. */
RN_INLINE vd load_bounded(const double *const from)
{
    return vd_min(vd_max(vd_load(from), vd_splat(-1e37)), vd_splat(1e37));
}

/* Distances from a middling value keep more of the digits that differ. No zero is negative. */
static void round_to_floats(const double *const block, const size_t n, float *const keys)
{
    for (size_t column = 0; column < RN_RANK_BLOCK; column += VD_LANES) {
        const vd a = load_bounded(block + column),
                 b = load_bounded(block + n / 2 * RN_RANK_BLOCK + column),
                 c = load_bounded(block + (n - 1) * RN_RANK_BLOCK + column);
        const vd middle = vd_max(vd_min(a, b), vd_min(vd_max(a, b), c));
        for (size_t i = 0; i < n; i++)
            vd_store_floats(keys + i * RN_KEY_LANES + column,
                            (load_bounded(block + i * RN_RANK_BLOCK + column) - middle) + 0.0);
    }
}

uint32_t RN_KERNEL(rn_sort_keys)(const rn_sorter *const sorter, const double *const block,
                                 float *const keys)
{
    const size_t n = sorter->n_rows, n_ends = 2 * sorter->n_exchanges;
    const uint32_t *const exchanges = sorter->exchanges, row_mask = sorter->row_mask;
    round_to_floats(block, n, keys);
    uint32_t unsure = 0;
    for (size_t column = 0; column < RN_RANK_BLOCK; column += VF_LANES) {
        float *const lanes = keys + column;
        /* One more in the exponent leaves no subnormal, which a processor may take for zero. */
        for (uint32_t i = 0; i < n; i++) {
            float *const key = lanes + (size_t)i * RN_KEY_LANES;
            vf_store(key, (vf)((((vf_bits)vf_load(key) & ~row_mask) | i) + (1U << 23)));
        }
        for (size_t e = 0; e < n_ends; e += 2) {
            float *const low = lanes + (size_t)exchanges[e] * RN_KEY_LANES;
            float *const high = lanes + (size_t)exchanges[e + 1] * RN_KEY_LANES;
            const vf a = vf_load(low), b = vf_load(high);
            vf_store(low, vf_min(a, b));
            vf_store(high, vf_max(a, b));
        }
        vf_mask agree = {0};
        for (size_t i = 1; i < n; i++)
            agree |= (((vf_bits)vf_load(lanes + i * RN_KEY_LANES) ^
                       (vf_bits)vf_load(lanes + (i - 1) * RN_KEY_LANES)) &
                      ~row_mask) == 0;
        unsure |= vf_less_bits(__builtin_convertvector(agree, vf), vf_splat(0)) << column;
    }
    return unsure;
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
