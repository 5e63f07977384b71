#include "search/simd/search_exact.h"

#include "common/simd/begin.h"

/* A factorisation is one long chain, so a run of several vectors goes through it together. */
enum { TOGETHER = RN_LAYER_MULTIPLE / RN_MOST_DOUBLES };
typedef vd run[TOGETHER];

/* Covariances as L D L'. */
typedef struct {
    run lower[RN_MAX_PANEL * (RN_MAX_PANEL + 1) / 2]; /* by rows */
    run inverse[RN_MAX_PANEL];                        /* of D */
} factors;

RN_INLINE void load_run(const double *const from, run to)
{
    RN_EACH(v, TOGETHER, to[v] = vd_load(from + v * VD_LANES));
}

/* Also writes the normal density's factor, 1 / sqrt(det). */
static void factor_covariances(const rn_panel_lanes *const panel, const size_t at,
                               factors *restrict const f, double *const heights)
{
    run entries[RN_MAX_PANEL], inverse_det;
    RN_EACH(v, TOGETHER, inverse_det[v] = vd_splat(1));
    for (size_t i = 0, row = 0; i < panel->size; row += ++i) {
        run pivot;
        load_run(panel->covariance[row + i] + at, pivot);
        for (size_t j = 0, earlier_row = 0; j < i; earlier_row += ++j) {
            const double *const from = panel->covariance[row + j] + at;
            run entry, lower;
            load_run(from, entry);
            RN_EACH(v, TOGETHER, __builtin_prefetch(from + RN_EXACT_AHEAD + v * VD_LANES));
            for (size_t k = 0; k < j; k++)
                RN_EACH(v, TOGETHER, entry[v] -= entries[k][v] * f->lower[earlier_row + k][v]);
            RN_EACH(v, TOGETHER, entries[j][v] = entry[v]);
            RN_EACH(v, TOGETHER, f->lower[row + j][v] = lower[v] = entry[v] * f->inverse[j][v]);
            RN_EACH(v, TOGETHER, pivot[v] -= entry[v] * lower[v]);
        }
        RN_EACH(v, TOGETHER, inverse_det[v] *= f->inverse[i][v] = 1.0 / pivot[v]);
    }
    RN_EACH(v, TOGETHER, vd_store(heights + v * VD_LANES, vd_sqrt(inverse_det[v])));
}

/* The quadratic part of the energy. */
static void find_energies(const rn_panel_lanes *const panel, const size_t at,
                          const factors *const f, double *const energies)
{
    run solved[RN_MAX_PANEL], energy = {{0}};
    for (size_t i = 0, row = 0; i < panel->size; row += ++i) {
        run residual;
        load_run(panel->residual[i] + at, residual);
        for (size_t j = 0; j < i; j++)
            RN_EACH(v, TOGETHER, residual[v] -= f->lower[row + j][v] * solved[j][v]);
        RN_EACH(v, TOGETHER, solved[i][v] = residual[v]);
        RN_EACH(v, TOGETHER, energy[v] += residual[v] * residual[v] * f->inverse[i][v]);
    }
    RN_EACH(v, TOGETHER, vd_store(energies + v * VD_LANES, 0.5 * energy[v]));
}

/* Turns a layer of energies into densities, relative to the class of lowest energy. */
static void find_densities(const rn_folds *const folds, const double *const heights,
                           double *const energies)
{
    const size_t n_values = folds->n_lanes * folds->problem->n_classes;
    for (size_t lane = 0; lane < folds->n_lanes; lane += VD_LANES) {
        vd lowest = vd_load(energies + lane);
        for (size_t at = lane + folds->n_lanes; at < n_values; at += folds->n_lanes)
            lowest = vd_min(lowest, vd_load(energies + at));
        for (size_t at = lane; at < n_values; at += folds->n_lanes)
            vd_store(energies + at,
                     vd_load(heights + at) * vd_exp(lowest - vd_load(energies + at)));
    }
}

/* One vector of samples' weighted losses. */
RN_INLINE vd brier_losses(const rn_folds *const folds, const size_t place,
                          const double *const densities, double *const predicted)
{
    const size_t n_classes = folds->problem->n_classes, n_lanes = folds->n_lanes;
    const vd label = vd_load(folds->label + place), zero = vd_splat(0);
    vd total = zero, highest = zero, choice = zero;
    for (size_t g = 0, at = place; g < n_classes; g++, at += n_lanes) {
        const vd density = vd_load(densities + at);
        total += density;
        choice = vd_select((vd_mask)(density > highest), vd_splat((double)g), choice);
        highest = vd_max(highest, density);
    }
    vd_store(predicted + place, choice);

    /* The true class's error is the sum of the others' probabilities, which does not cancel. */
    const vd scale = 1.0 / total;
    vd wrong = zero, squares = zero;
    for (size_t g = 0, at = place; g < n_classes; g++, at += n_lanes) {
        const vd p =
            vd_select((vd_mask)(label == (double)g), zero, vd_load(densities + at) * scale);
        wrong += p;
        squares += p * p;
    }
    return vd_load(folds->weight + place) * (wrong * wrong + squares);
}

double RN_KERNEL(rn_exact_score)(const rn_folds *const folds, const rn_panel_lanes *const panel,
                                 double *const scratch, double *const predicted)
{
    const size_t length = folds->layer_length, n_places = folds->n_layers * length;
    double *const energies = scratch, *const heights = scratch + n_places;
    factors f;
    for (size_t at = 0; at < length; at += TOGETHER * VD_LANES) {
        factor_covariances(panel, at, &f, heights + at);
        for (size_t place = at; place < n_places; place += length)
            find_energies(panel, place, &f, energies + place);
    }

    double sums[RN_MOST_DOUBLES] = {0}, score = 0;
    for (size_t layer = 0; layer < n_places; layer += length) {
        find_densities(folds, heights, energies + layer);
        for (size_t place = layer; place < layer + folds->n_lanes; place += VD_LANES) {
            double *const sum = sums + place % RN_MOST_DOUBLES;
            vd_store(sum, vd_load(sum) + brier_losses(folds, place, energies, predicted));
        }
    }
    for (size_t i = 0; i < RN_MOST_DOUBLES; i++)
        score += sums[i];
    return score;
}

#include "common/simd/end.h"
