#include "network/simd/rewiring.h"

#include <float.h>

#include "network/normal_scores.h"

#include "common/simd/begin.h"

typedef struct {
    vf sum, squares, count;
} lane_sums;

/* Of the markers from `first` on, one a lane, over the samples that have the `other`. */
RN_INLINE lane_sums sum_beside(const float *const scores, const rn_class_gaps *const gaps,
                               const size_t first, const size_t other)
{
    const size_t top = rn_packed_at(gaps->n_samples, 0, first);
    const uint32_t *const rows = gaps->rows + other * gaps->n_samples;
    lane_sums lost = {{0}, {0}, {0}};
    for (size_t k = 0; k < gaps->n_gaps[other]; k++) {
        const size_t at = top + (size_t)rows[k] * RN_PANEL;
        const vf score = vf_load(scores + at);
        lost.sum += score;
        lost.squares += score * score;
        lost.count += vf_load(gaps->measured + at);
    }
    return (lane_sums){vf_load(gaps->sums + first) - lost.sum,
                       vf_load(gaps->squares + first) - lost.squares,
                       vf_load(gaps->counts + first) - lost.count};
}

void RN_KERNEL(rn_shared_sums)(const float *const scores, const rn_class_gaps *const given,
                               const size_t first, const size_t second, const size_t width,
                               float *const sums)
{
    const rn_class_gaps gaps = *given;
    const size_t area = RN_TILE_CELLS;
    for (size_t i = 0; i < RN_PANEL; i++)
        for (size_t j = 0; j < width; j += VF_LANES) {
            const lane_sums found = sum_beside(scores, &gaps, second + j, first + i);
            float *const cell = sums + i * RN_TILE_WIDTH + j;
            vf_store(cell + RN_COLUMN_SUM * area, found.sum);
            vf_store(cell + RN_COLUMN_SQUARES * area, found.squares);
            vf_store(cell + RN_N_SHARED * area, found.count);
        }
    for (size_t j = 0; j < width; j++)
        for (size_t i = 0; i < RN_PANEL; i += VF_LANES) {
            const lane_sums found = sum_beside(scores, &gaps, first + i, second + j);
            RN_UNROLL
            for (size_t lane = 0; lane < VF_LANES; lane++) {
                float *const cell = sums + (i + lane) * RN_TILE_WIDTH + j;
                cell[RN_ROW_SUM * area] = found.sum[lane];
                cell[RN_ROW_SQUARES * area] = found.squares[lane];
            }
        }
}

void RN_KERNEL(rn_shared_correlations)(const rn_class_tiles *const tiles, const size_t g,
                                       const float *const sums, const float size,
                                       const float damping)
{
    float *const correlations = tiles->correlations + g * RN_TILE_CELLS;
    for (size_t i = 0; i < RN_PANEL; i++) {
        for (size_t cell = i * RN_TILE_WIDTH; cell < i * RN_TILE_WIDTH + tiles->width;
             cell += VF_LANES) {
            vf sum[RN_N_SUMS];
            RN_UNROLL
            for (size_t k = 0; k < RN_N_SUMS; k++)
                sum[k] = vf_load(sums + k * RN_TILE_CELLS + cell);
            const vf n = vf_max(sum[RN_N_SHARED], vf_splat(1));
            const vf a = sum[RN_ROW_SUM], b = sum[RN_COLUMN_SUM];
            const vf aa = sum[RN_ROW_SQUARES] - a * a / n, bb = sum[RN_COLUMN_SQUARES] - b * b / n;
            const vf_mask usable = (vf_mask)(n >= (float)RN_MIN_SHARED) &
                                   (vf_mask)(vf_min(aa, bb) > (float)RN_MIN_SHARED_SPREAD);
            const vf r = (vf_load(correlations + cell) - a * b / n) /
                         vf_sqrt(vf_select(usable, aa * bb, vf_splat(1)));
            const vf damped = damping * vf_max(vf_min(r, vf_splat(1)), vf_splat(-1));
            vf_store(correlations + cell, vf_select(usable, damped, vf_splat(0)));
            vf_store(tiles->shares + g * RN_TILE_CELLS + cell,
                     vf_select(usable, (n - 3.0F) / (size - 3), vf_splat(0)));
        }
    }
}

/* tanh(atanh(a) - atanh(b)) = (a - b) / (1 - a b). */
bool RN_KERNEL(rn_any_far_apart)(const rn_class_tiles *const tiles, const float least)
{
    const size_t n_classes = tiles->n_classes, width = tiles->width;
    vf most = vf_splat(0);
    for (size_t i = 0; i < RN_PANEL; i++) {
        for (size_t j = 0; j < width; j += VF_LANES) {
            const float *const cell = tiles->correlations + i * RN_TILE_WIDTH + j;
            vf low = vf_load(cell), high = low;
            for (size_t g = 1; g < n_classes; g++) {
                low = vf_min(low, vf_load(cell + g * RN_TILE_CELLS));
                high = vf_max(high, vf_load(cell + g * RN_TILE_CELLS));
            }
            most = vf_max(most, high - low + least * high * low);
        }
    }
    return vf_less_bits(vf_splat(least), most) != 0;
}

RN_INLINE vf weights_at(const rn_class_tiles *const tiles, const size_t g, const size_t i,
                        const size_t j)
{
    const vf weight = tiles->row_weights[g * tiles->stride + i] *
                      vf_load(tiles->column_weights + g * tiles->stride + j);
    if (tiles->shares == NULL)
        return weight;
    return weight * vf_load(tiles->shares + g * RN_TILE_CELLS + i * RN_TILE_WIDTH + j);
}

void RN_KERNEL(rn_rewiring_statistics)(const rn_class_tiles *const given, float *const statistics,
                                       float *const strengths)
{
    const rn_class_tiles tiles = *given;
    for (size_t i = 0; i < RN_PANEL; i++) {
        for (size_t j = 0; j < tiles.width; j += VF_LANES) {
            const size_t cell = i * RN_TILE_WIDTH + j;
            const vf first = vf_load(tiles.correlations + cell);
            vf mean = vf_atanh(first), strength = first * first;
            vf total = weights_at(&tiles, 0, i, j), squares = vf_splat(0);
            /* Welford's update, since a difference of sums would cancel in single precision. */
            for (size_t g = 1; g < tiles.n_classes; g++) {
                const vf r = vf_load(tiles.correlations + g * RN_TILE_CELLS + cell);
                const vf gap = vf_atanh(r) - mean, weight = weights_at(&tiles, g, i, j);
                const vf share = weight / vf_max(total + weight, vf_splat(FLT_MIN));
                squares += total * (share * gap) * gap;
                mean += share * gap;
                strength += share * (r * r - strength);
                total += weight;
            }
            vf_store(statistics + cell, vf_sqrt(squares));
            vf_store(strengths + cell, strength * strength);
        }
    }
}

void RN_KERNEL(rn_add_evidence)(const float *const statistics, const float *const strengths,
                                const size_t width, float *const totals, float *const column_sums)
{
    for (size_t j = 0; j < width; j += VF_LANES) {
        vf sums[RN_N_TOTALS] = {0};
        for (size_t cell = j; cell < RN_TILE_CELLS; cell += RN_TILE_WIDTH) {
            const vf statistic = vf_load(statistics + cell), strength = vf_load(strengths + cell);
            const vf terms[RN_N_TOTALS] = {
                [RN_EVIDENCE] =
                    strength * vf_min(statistic * statistic, vf_splat(RN_MOST_EVIDENCE)),
                [RN_STRENGTH] = strength};
            RN_UNROLL
            for (size_t k = 0; k < RN_N_TOTALS; k++) {
                float *const total = totals + k * RN_TILE_CELLS + cell;
                sums[k] += terms[k];
                vf_store(total, vf_load(total) + terms[k]);
            }
        }
        for (size_t k = 0; k < RN_N_TOTALS; k++)
            vf_store(column_sums + k * RN_TILE_WIDTH + j, sums[k]);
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
