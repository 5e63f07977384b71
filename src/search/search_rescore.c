#include "search/search_rescore.h"

#include "common/simd/rounding.h"
#include "search/simd/search_exact.h"

/* The most doubles that a thread spends on keeping every pair of markers. */
enum { CACHE_DOUBLES = 1 << 22 };

typedef struct {
    const rn_folds *folds;
    size_t i, j;
} cache_key;

/* Covariances and residuals are formed when first needed. With few markers each has its own slot;
 * otherwise each place in a panel has one, which serves the next panel with the same prefix. */
struct rn_rescorer {
    rn_isa isa;
    bool keeps_all;
    cache_key *keys;
    double *covariances, *residuals;
    double *scratch, *predicted;
    size_t *n_right; /* for each class */
};

static size_t triangle(const size_t n)
{
    return n * (n + 1) / 2;
}

rn_rescorer *rn_new_rescorer(const rn_folds *const folds, const rn_context *const context)
{
    const rn_search_problem *const problem = folds->problem;
    const size_t n_values = folds->layer_length, n_places = folds->n_layers * n_values;
    const size_t n_pairs = triangle(problem->n_markers);
    const bool keeps_all = problem->max_size > 2 && n_pairs <= CACHE_DOUBLES / n_values;
    const size_t side = keeps_all ? problem->n_markers : problem->max_size;
    rn_rescorer *const rescorer = RN_NEW(context, rn_rescorer, 1);
    *rescorer = (rn_rescorer){
        .isa = context->isa,
        .keeps_all = keeps_all,

        .keys = RN_NEW(context, cache_key, triangle(side)),
        .covariances = RN_NEW(context, double, triangle(side) * n_values + RN_EXACT_AHEAD),
        .residuals = RN_NEW(context, double, (side * n_places)),
        .scratch = RN_NEW(context, double, n_places + n_values),
        .predicted = RN_NEW(context, double, n_places),
        .n_right = RN_NEW(context, size_t, problem->n_classes)};
    /* The padding holds identity matrices. */
    for (size_t row = 0; row < side; row++)
        for (size_t at = 0; at < n_values; at++)
            rescorer->covariances[(triangle(row) + row) * n_values + at] = 1;
    return rescorer;
}

static void gather(const rn_rescorer *const rescorer, const rn_folds *const folds,
                   const int *const markers, rn_panel_lanes *const panel)
{
    for (size_t a = 0, at = 0; a < panel->size; a++) {
        const size_t i = (size_t)markers[a], row = rescorer->keeps_all ? i : a;
        double *const residuals = rescorer->residuals + row * folds->n_layers * folds->layer_length;
        panel->residual[a] = residuals;
        for (size_t b = 0; b <= a; b++) {
            const size_t j = (size_t)markers[b];
            const size_t slot = triangle(row) + (rescorer->keeps_all ? j : b);
            double *const covariances = rescorer->covariances + slot * folds->layer_length;
            cache_key *const key = &rescorer->keys[slot];
            panel->covariance[at++] = covariances;
            if (key->folds == folds && key->i == i && key->j == j)
                continue;
            *key = (cache_key){folds, i, j};
            rn_fold_covariances(folds, i, j, rescorer->scratch, covariances);
            if (i == j)
                rn_fold_residuals(folds, i, rescorer->scratch, residuals);
        }
    }
}

static double balanced_accuracy(const rn_rescorer *const rescorer, const rn_folds *const folds)
{
    const rn_search_problem *const problem = folds->problem;
    for (size_t s = 0; s < problem->n_samples; s++)
        rescorer->n_right[problem->class_of[s]] +=
            rescorer->predicted[folds->place[s]] == problem->class_of[s];
    double sum = 0;
    for (size_t g = 0; g < problem->n_classes; g++) {
        sum += (double)rescorer->n_right[g] / (double)problem->class_size[g];
        rescorer->n_right[g] = 0;
    }
    return sum / (double)problem->n_classes;
}

void rn_rescore(rn_rescorer *const rescorer, const rn_folds *const folds, const int *const markers,
                const size_t size, rn_top_panels *const top_panels)
{
    rn_panel_lanes panel;
    panel.size = size;
    gather(rescorer, folds, markers, &panel);
    const double score = RN_PICK(rescorer->isa, rn_exact_score)(folds, &panel, rescorer->scratch,
                                                                rescorer->predicted);
    if (score <= rn_top_panels_bound(top_panels, size))
        rn_top_panels_offer(top_panels, markers, size, score, balanced_accuracy(rescorer, folds));
}
