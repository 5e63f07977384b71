#include "classify/separation.h"

#include <math.h>

#include "classify/constants.h"
#include "common/simd/rounding.h"
#include "common/simd/sums.h"
#include "common/threads.h"

/* Threads meet at every step, which is slow on a busy machine. */
enum { LEAST_VALUES_FOR_THREADS = 1 << 21 };

static size_t count_class_pairs(const rn_moments *const moments)
{
    return moments->n_classes * (moments->n_classes - 1) / 2;
}

static double mean_gap(const rn_moments *const moments, const size_t j, const size_t g,
                       const size_t h)
{
    return moments->mean[g * moments->n_markers + j] - moments->mean[h * moments->n_markers + j];
}

/* The variance of marker j with its ridge. The ridge is on the marker's own noise, so that a marker
 * can still cancel a factor that it shares with others. */
static double ridged_variance(const rn_moments *const moments, const size_t j,
                              const double *const scatter)
{
    const double n = (double)moments->n_samples, variance = moments->variance[j];
    double squares = 0;
    for (size_t g = 0; g < moments->n_classes; g++) {
        squares += scatter[g];
        for (size_t h = 0; h < g; h++) {
            const double gap = mean_gap(moments, j, g, h);
            squares += rn_class_size(moments, g) * rn_class_size(moments, h) / n * gap * gap;
        }
    }
    const double blend = (1 - RN_BETWEEN_RIDGE) * variance + RN_BETWEEN_RIDGE * squares / (n - 1);
    return variance + moments->unique[j] / variance * blend;
}

/* What is left of each marker, given those chosen so far. */
typedef struct {
    size_t n_pairs, n_steps;
    double *variance; /* n_markers */
    double *gap;      /* n_pairs by n_markers */
    double *distance; /* n_pairs: the squared distance reached */
    double *loadings; /* n_steps by n_markers: a pivoted Cholesky factor */
    double *scatter;  /* n_classes by n_markers */
    bool *chosen;
} forward_state;

/* A pair's offset and squared distance with one more marker, times that marker's variance. */
static double reach(const forward_state *const state, const double *const gap,
                    const double variance, const size_t pair)
{
    return (RN_OVERLAP_OFFSET + state->distance[pair]) * variance + gap[pair] * gap[pair];
}

static size_t best_addition(const forward_state *const state, const size_t n_markers)
{
    size_t best = n_markers;
    double least = INFINITY;
    for (size_t j = 0; j < n_markers; j++) {
        if (state->chosen[j])
            continue;
        /* Divisions set the pace among many classes, so two pairs share one. */
        const double variance = state->variance[j], *const gap = state->gap + j * state->n_pairs;
        double overlap = 0;
        size_t pair = state->n_pairs % 2;
        if (pair == 1)
            overlap = variance / reach(state, gap, variance, 0);
        for (; pair < state->n_pairs; pair += 2) {
            const double a = reach(state, gap, variance, pair),
                         b = reach(state, gap, variance, pair + 1);
            overlap += variance * (a + b) / (a * b);
        }
        if (overlap < least || best == n_markers) {
            least = overlap;
            best = j;
        }
    }
    return best;
}

static void add_marker(const rn_context *const context, const forward_state *const state,
                       const rn_moments *const moments, const size_t step, const size_t added)
{
    const size_t m = moments->n_markers, n_pairs = state->n_pairs;
    const double root = sqrt(state->variance[added]), *const gap = state->gap + added * n_pairs;
    const double *const earlier = state->loadings + added * state->n_steps;
    state->chosen[added] = true;
    for (size_t pair = 0; pair < n_pairs; pair++)
        state->distance[pair] += gap[pair] * gap[pair] / state->variance[added];
    RN_OMP(parallel for num_threads(context->threads) if (m * moments->n_samples >= LEAST_VALUES_FOR_THREADS))
    for (size_t j = 0; j < m; j++) {
        if (state->chosen[j])
            continue;
        double *const loadings = state->loadings + j * state->n_steps;
        const double covariance =
            rn_scatter_entries(moments, added, j, state->scatter + j * moments->n_classes) -
            RN_PICK(moments->isa, rn_dot)(earlier, loadings, step);
        loadings[step] = covariance / root;
        state->variance[j] =
            fmax(state->variance[j] - loadings[step] * loadings[step], moments->unique[j] / 2);
        const double slope = loadings[step] / root;
        for (size_t pair = 0; pair < n_pairs; pair++)
            state->gap[j * n_pairs + pair] -= slope * gap[pair];
    }
    context->poll();
}

void rn_select_forward(const rn_context *const context, const rn_moments *const moments,
                       const size_t n_forced, const size_t n_wanted, int *const order)
{
    const size_t m = moments->n_markers, n_pairs = count_class_pairs(moments);
    const forward_state state = {.n_pairs = n_pairs,
                                 .n_steps = n_wanted,
                                 .variance = RN_NEW(context, double, m),
                                 .gap = RN_NEW(context, double, (n_pairs * m)),
                                 .distance = RN_NEW(context, double, n_pairs),
                                 .loadings = RN_NEW(context, double, (m * n_wanted)),
                                 .scatter = RN_NEW(context, double, (m * moments->n_classes)),
                                 .chosen = RN_NEW(context, bool, m)};
    for (size_t j = 0, at = 0; j < m; j++) {
        rn_scatter_entries(moments, j, j, state.scatter);
        state.variance[j] = ridged_variance(moments, j, state.scatter);
        for (size_t g = 0; g < moments->n_classes; g++)
            for (size_t h = 0; h < g; h++)
                state.gap[at++] = mean_gap(moments, j, g, h);
    }
    for (size_t step = 0; step < n_wanted; step++) {
        const size_t added = step < n_forced ? step : best_addition(&state, m);
        order[step] = (int)added;
        add_marker(context, &state, moments, step, added);
    }
}

/* A panel's matrices are lower triangles, packed row after row. */
static size_t triangle(const size_t size)
{
    return size * (size + 1) / 2;
}

/* Replaces a matrix by its Cholesky factor, and returns its log determinant. */
static double factorise(double *const matrix, const size_t size)
{
    double log_det = 0;
    for (size_t i = 0; i < size; i++) {
        double *const row = matrix + triangle(i);
        const double least_pivot = 1e-9 * row[i];
        for (size_t j = 0; j <= i; j++) {
            const double *const other = matrix + triangle(j);
            double rest = row[j];
            for (size_t k = 0; k < j; k++)
                rest -= row[k] * other[k];
            row[j] = j < i ? rest / other[j] : sqrt(fmax(rest, least_pivot));
        }
        log_det += 2 * log(row[i]);
    }
    return log_det;
}

typedef struct {
    const rn_moments *moments;
    const int *partner, *markers;
    size_t size;
    double *shared, *by_class, *mixed, *solved, *log_det;
} panel_matrices;

static void fill_matrices(const panel_matrices *const panel)
{
    const rn_moments *const moments = panel->moments;
    double *const scatter = panel->log_det;
    for (size_t i = 0, at = 0; i < panel->size; i++) {
        for (size_t j = 0; j <= i; j++, at++) {
            const size_t marker = (size_t)panel->markers[i];
            const double target =
                rn_scatter_entries(moments, marker, (size_t)panel->markers[j], scatter);
            const double ridge = i == j ? RN_WIRING_RIDGE * moments->unique[marker] : 0;
            panel->shared[at] = i == j ? ridged_variance(moments, marker, scatter) : target;
            for (size_t g = 0; g < moments->n_classes; g++)
                panel->by_class[g * triangle(panel->size) + at] =
                    ridge + (scatter[g] + RN_WIRING_POOLED_WEIGHT * target) /
                                (rn_class_size(moments, g) - 1 + RN_WIRING_POOLED_WEIGHT);
        }
    }
}

static double level_distance(const panel_matrices *const panel, const size_t g, const size_t h)
{
    double distance = 0;
    for (size_t i = 0; i < panel->size; i++) {
        const double *const row = panel->shared + triangle(i);
        double rest = mean_gap(panel->moments, (size_t)panel->markers[i], g, h);
        for (size_t k = 0; k < i; k++)
            rest -= row[k] * panel->solved[k];
        panel->solved[i] = rest / row[i];
        distance += panel->solved[i] * panel->solved[i];
    }
    return distance;
}

static double mixed_log_det(const panel_matrices *const panel, const size_t g, const size_t h)
{
    const size_t length = triangle(panel->size);
    for (size_t at = 0; at < length; at++)
        panel->mixed[at] =
            (panel->by_class[g * length + at] + panel->by_class[h * length + at]) / 2;
    return factorise(panel->mixed, panel->size);
}

/* Eight times the covariances' part of the Bhattacharyya distance, less chance, weighted. */
static double wiring_distance(const panel_matrices *const panel, const size_t g, const size_t h)
{
    const double distance =
        4 * mixed_log_det(panel, g, h) - 2 * (panel->log_det[g] + panel->log_det[h]);
    const double chance = (double)triangle(panel->size) *
                          (1 / (rn_class_size(panel->moments, g) - 1 + RN_WIRING_POOLED_WEIGHT) +
                           1 / (rn_class_size(panel->moments, h) - 1 + RN_WIRING_POOLED_WEIGHT));
    return RN_WIRING_WEIGHT * fmax(distance - RN_WIRING_CHANCE * chance, 0);
}

static double class_correlation(const panel_matrices *const panel, const size_t g, const size_t i,
                                const size_t j)
{
    const double *const own = panel->by_class + g * triangle(panel->size);
    return own[triangle(i) + j] / sqrt(own[triangle(i) + i] * own[triangle(j) + j]);
}

static double class_variance(const panel_matrices *const panel, const size_t g, const size_t i)
{
    return panel->by_class[g * triangle(panel->size) + triangle(i) + i];
}

/* The same distance from significant pairs and spreads alone, with no discount for chance. In
 * small studies it keeps them from losing to markers that differ in level by luck. */
static double significant_wiring(const panel_matrices *const panel, const size_t g, const size_t h)
{
    const int *const markers = panel->markers, *const partner = panel->partner;
    double distance = 0;
    for (size_t i = 0; partner != NULL && i < panel->size; i++) {
        if (partner[markers[i]] == markers[i]) {
            const double a = class_variance(panel, g, i), b = class_variance(panel, h, i);
            distance += 2 * log((a + b) * (a + b) / (4 * a * b));
        }
        for (size_t j = 0; j < i; j++) {
            if (partner[markers[i]] != markers[j] && partner[markers[j]] != markers[i])
                continue;
            const double a = class_correlation(panel, g, i, j),
                         b = class_correlation(panel, h, i, j);
            distance += 4 * log(1 - (a + b) * (a + b) / 4) - 2 * log((1 - a * a) * (1 - b * b));
        }
    }
    return RN_SIGNIFICANT_WEIGHT * distance;
}

size_t rn_separation_scratch(const rn_moments *const moments, const size_t size)
{
    return triangle(size) * (moments->n_classes + 2) + size + moments->n_classes;
}

rn_separation rn_separate(const rn_context *const context, const rn_moments *const moments,
                          const int *const partner, const int *const markers, const size_t size,
                          double *const scratch)
{
    const size_t length = triangle(size), n_classes = moments->n_classes;
    double *const vectors = scratch + length * (n_classes + 2);
    const panel_matrices panel = {.moments = moments,
                                  .partner = partner,
                                  .markers = markers,
                                  .size = size,
                                  .shared = scratch,
                                  .mixed = scratch + length,
                                  .by_class = scratch + 2 * length,
                                  .solved = vectors,
                                  .log_det = vectors + size};
    fill_matrices(&panel);
    factorise(panel.shared, size);

    rn_separation total = {0, 0};
    for (size_t g = 0; g < n_classes; g++) {
        panel.log_det[g] = mixed_log_det(&panel, g, g);
        for (size_t h = 0; h < g; h++) {
            const double wiring =
                fmax(wiring_distance(&panel, g, h), significant_wiring(&panel, g, h));
            const double distance = level_distance(&panel, g, h) + wiring;
            /* What noise alone adds to the distance, so that a useless marker stays out. */
            const double size_cost =
                (double)size * (1 / rn_class_size(moments, g) + 1 / rn_class_size(moments, h));
            total.overlap +=
                1 / (RN_OVERLAP_OFFSET + distance - fmin(size_cost, RN_MOST_SIZE_COST));
            total.wiring_share += wiring > 0 ? wiring / distance : 0;
            context->poll();
        }
    }
    const double n_pairs = (double)count_class_pairs(moments);
    return (rn_separation){total.overlap / n_pairs, total.wiring_share / n_pairs};
}
