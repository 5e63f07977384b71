#include "network/simd/rewiring.h"

#include <float.h>

#include "common/simd/begin.h"

/* With (1 + r) / (1 - r) = 2^k m and m close to 1, atanh(r) = k log(2) / 2 + atanh(s), where
 * s = (m - 1) / (m + 1) is small enough for a short series. */
RN_INLINE vf vf_atanh(const vf r)
{
    const vf above = 1.0F + r, below = 1.0F - r;
    const vf_mask k = ((vf_mask)above - (vf_mask)below + (1 << 22)) >> 23;
    const vf scaled = (vf)((vf_bits)below + ((vf_bits)k << 23));
    const vf s = (above - scaled) / (above + scaled), s2 = s * s;
    const vf series = s + s * s2 * (1.0F / 3 + s2 * (1.0F / 5 + s2 * (1.0F / 7)));
    return __builtin_convertvector(k, vf) * 0x1.62e43p-2F + series;
}

void RN_KERNEL(rn_rewiring_statistics)(const float *const correlations, const size_t n_classes,
                                       const float *const row_weights,
                                       const float *const column_weights, const size_t stride,
                                       float *const statistics)
{
    for (size_t i = 0; i < RN_PANEL; i++) {
        for (size_t j = 0; j < RN_TILE_WIDTH; j += VF_LANES) {
            const size_t cell = i * RN_TILE_WIDTH + j;
            vf mean = vf_atanh(vf_load(correlations + cell));
            vf total = row_weights[i] * vf_load(column_weights + j), squares = vf_splat(0);
            /* Welford's update, since a difference of sums would cancel in single precision. */
            for (size_t g = 1; g < n_classes; g++) {
                const vf gap = vf_atanh(vf_load(correlations + g * RN_TILE_CELLS + cell)) - mean;
                const vf weight =
                    row_weights[g * stride + i] * vf_load(column_weights + g * stride + j);
                const vf step = weight / vf_max(total + weight, vf_splat(FLT_MIN)) * gap;
                squares += total * step * gap;
                mean += step;
                total += weight;
            }
            vf_store(statistics + cell, vf_sqrt(squares));
        }
    }
}

void RN_KERNEL(rn_cells_reaching)(const float *const statistics, const float *const row_floors,
                                  const float *const column_floors, uint64_t *const reached)
{
    for (size_t i = 0; i < RN_PANEL; i++) {
        uint64_t short_of = 0;
        RN_UNROLL
        for (size_t j = 0; j < RN_TILE_WIDTH; j += VF_LANES) {
            const vf least = vf_min(vf_splat(row_floors[i]), vf_load(column_floors + j));
            const vf cells = vf_load(statistics + i * RN_TILE_WIDTH + j);
            short_of |= (uint64_t)vf_less_bits(cells, least) << j;
        }
        reached[i] = ~short_of;
    }
}

void RN_KERNEL(rn_bin_cells)(const float *const statistics, const float per_unit, const float last,
                             int32_t *const bins)
{
    for (size_t cell = 0; cell < RN_TILE_CELLS; cell += VF_LANES) {
        const vf scaled = vf_min(vf_load(statistics + cell) * per_unit, vf_splat(last));
        const vf_mask whole = __builtin_convertvector(scaled, vf_mask);
        memcpy(bins + cell, &whole, sizeof whole);
    }
}

#include "common/simd/end.h"
