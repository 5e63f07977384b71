#include "network/simd/network_tiles.h"

#include "common/simd/begin.h"

void RN_KERNEL(rn_add_column_squares)(const rn_tile *const tile, double *const sums)
{
    float columns[RN_TILE] = {0};
    for (size_t i = 0; i < tile->n_rows; i++)
        for (size_t j = 0; j < tile->n_columns; j += VF_LANES) {
            const vf value = vf_load(tile->values + i * RN_TILE + j);
            vf_store(columns + j, vf_load(columns + j) + value * value);
        }
    for (size_t j = 0; j < tile->n_columns; j++)
        sums[j] += (double)columns[j];
}

/* There are RN_MOST_FLOATS partial sums at every vector width. */
void RN_KERNEL(rn_weigh_row_squares)(const rn_tile *const tile, const float *const weights,
                                     float *const sums)
{
    for (size_t i = 0; i < tile->n_rows; i++) {
        float lanes[RN_MOST_FLOATS] = {0};
        for (size_t j = 0; j < tile->n_columns; j += VF_LANES) {
            const vf value = vf_load(tile->values + i * RN_TILE + j);
            float *const sum = lanes + j % RN_MOST_FLOATS;
            vf_store(sum, vf_load(sum) + value * value * vf_load(weights + j));
        }
        sums[i] = 0;
        for (size_t k = 0; k < RN_MOST_FLOATS; k += 4)
            sums[i] += (lanes[k] + lanes[k + 1]) + (lanes[k + 2] + lanes[k + 3]);
    }
}

size_t RN_KERNEL(rn_find_strong_pairs)(const rn_tile *const tile, const float negative,
                                       const float *const floors, uint16_t *const places)
{
    size_t count = 0;
    for (size_t i = 0; i < tile->n_rows; i++)
        for (size_t j = 0; j < tile->n_columns; j += VF_LANES) {
            const vf value = vf_load(tile->values + i * RN_TILE + j);
            const vf strength = vf_max(value, -negative * value);
            uint32_t lanes = vf_less_bits(strength, vf_load(floors + j)) ^ ((1U << VF_LANES) - 1);
            for (; lanes != 0; lanes &= lanes - 1) {
                const size_t column = j + (size_t)__builtin_ctz(lanes);
                if (column < tile->n_columns)
                    places[count++] = (uint16_t)(i * RN_TILE + column);
            }
        }
    return count;
}

void RN_KERNEL(rn_limit_by_ties)(const rn_tile *const tile, const float *const weights,
                                 float *const sizes)
{
    for (size_t i = 0; i < tile->n_rows; i++)
        for (size_t j = 0; j < tile->n_columns; j += VF_LANES) {
            const size_t place = i * RN_TILE + j;
            const vf weight =
                vf_max(vf_splat(weights[tile->row + i]), vf_load(weights + tile->column + j));
            const vf size = vf_abs(vf_load(tile->values + place)) * weight;
            vf_store(sizes + place, vf_min(vf_load(sizes + place), size));
        }
}

void RN_KERNEL(rn_limit_by_skews)(const rn_tile *const tile, const float *const skews,
                                  float *const sizes)
{
    for (size_t i = 0; i < tile->n_rows; i++)
        for (size_t j = 0; j < tile->n_columns; j += VF_LANES) {
            const size_t place = i * RN_TILE + j;
            const vf size = vf_abs(vf_load(tile->values + place));
            const vf skew = skews[tile->row + i] * vf_load(skews + tile->column + j);
            vf_store(sizes + place,
                     vf_min(vf_load(sizes + place), size / vf_sqrt(1.0F + size * skew)));
        }
}

/* 1 - (1 - t)^power, for 0 <= t < 1. A series keeps the digits of a small result. */
RN_INLINE vf complement_of_power(const vf t, const vf power)
{
    const vf series =
        power * t * (1.0F + (1.0F - power) * t * (0.5F + (2.0F - power) * t * (1.0F / 6)));
    const vf direct = 1.0F - vf_exp(-2.0F * power * vf_atanh(t / (2.0F - t)));
    return vf_select((vf_mask)(t * vf_max(power, vf_splat(1)) < 0.01F), series, direct);
}

void RN_KERNEL(rn_to_common_df)(const rn_tile *const sizes, const rn_pair_freedom *const given)
{
    const size_t area = (size_t)RN_TILE * RN_TILE;
    const rn_pair_freedom test = *given;
    const float per_sample = 1 / (test.n_samples - test.n_terms), per_df = 1 / (test.df - 1.5F);
    const vf zero = {0}, fewest = vf_splat(2.5F);
    for (size_t i = 0; i < sizes->n_rows; i++)
        for (size_t j = 0; j < sizes->n_columns; j += VF_LANES) {
            const size_t place = i * RN_TILE + j;
            vf square = vf_load(sizes->values + place) * vf_load(sizes->values + place);
            vf df = test.df * test.independence[sizes->row + i] *
                    vf_load(test.independence + sizes->column + j);
            if (test.overlap != NULL) {
                const float *const shared = test.overlap + place;
                square /= vf_max(vf_load(shared) * vf_load(shared + area), vf_splat(1e-12F));
                df *= (vf_load(shared + 2 * area) - test.n_terms) * per_sample;
            }
            const vf damping = 1.0F - test.small_sample / vf_max(df, fewest);
            const vf common = complement_of_power(vf_min(square, vf_splat(1)) * damping * damping,
                                                  (df - 1.5F) * per_df);
            vf_store(sizes->values + place,
                     vf_select((vf_mask)(df < fewest), zero, vf_sqrt(vf_max(common, zero))));
        }
}

#include "common/simd/end.h"
