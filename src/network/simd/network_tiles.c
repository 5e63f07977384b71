#include "network/simd/network_tiles.h"

#include "common/simd/begin.h"

void RN_KERNEL(rn_add_fourth_powers)(const rn_tile *const tile, double *const sums)
{
    float columns[RN_TILE] = {0};
    for (size_t i = 0; i < tile->n_rows; i++)
        for (size_t j = 0; j < tile->n_columns; j += VF_LANES) {
            const vf value = vf_load(tile->values + i * RN_TILE + j), square = value * value;
            vf_store(columns + j, vf_load(columns + j) + square * square);
        }
    for (size_t j = 0; j < tile->n_columns; j++)
        sums[j] += (double)columns[j];
}

RN_INLINE vf greater_weight(const rn_tile *const tile, const float *const weights, const size_t i,
                            const size_t j)
{
    return vf_max(vf_splat(weights[tile->row + i]), vf_load(weights + tile->column + j));
}

size_t RN_KERNEL(rn_find_strong_pairs)(const rn_tile *const tile, const float *const weights,
                                       const float *const floors, uint16_t *const places)
{
    size_t count = 0;
    for (size_t i = 0; i < tile->n_rows; i++)
        for (size_t j = 0; j < tile->n_columns; j += VF_LANES) {
            const vf value = vf_load(tile->values + i * RN_TILE + j);
            const vf strength = value * value * greater_weight(tile, weights, i, j);
            uint32_t lanes = vf_less_bits(strength, vf_load(floors + j)) ^ ((1U << VF_LANES) - 1);
            for (; lanes != 0; lanes &= lanes - 1) {
                const size_t column = j + (size_t)__builtin_ctz(lanes);
                if (column < tile->n_columns)
                    places[count++] = (uint16_t)(i * RN_TILE + column);
            }
        }
    return count;
}

void RN_KERNEL(rn_count_correlations)(const rn_tile *const tile, const float *const weights,
                                      uint64_t *const counts)
{
    const size_t n_columns = tile->n_columns;
    for (size_t i = 0; i < tile->n_rows; i++) {
        int32_t bins[RN_TILE];
        for (size_t j = 0; j < n_columns; j += VF_LANES) {
            const vf size = vf_abs(vf_load(tile->values + i * RN_TILE + j));
            const vf place =
                size * greater_weight(tile, weights, i, j) * (float)RN_CORRELATION_BINS;
            const vf_mask bin =
                __builtin_convertvector(vf_min(place, vf_splat(RN_CORRELATION_BINS - 1)), vf_mask);
            memcpy(bins + j, &bin, sizeof bin);
        }
        const size_t later = tile->row + i + 1;
        for (size_t j = later > tile->column ? later - tile->column : 0; j < n_columns; j++)
            counts[bins[j]]++;
    }
}

#include "common/simd/end.h"
