#include "search/search_folds.h"

#include <math.h>

#include "classify/activation.h"
#include "common/simd/rounding.h"

static void count_fold_sizes(const rn_folds *const folds)
{
    const rn_search_problem *const problem = folds->problem;
    const size_t n_classes = problem->n_classes;
    for (size_t group = 0; group < problem->n_groups; group++) {
        const size_t start = problem->group_start[group], end = problem->group_start[group + 1];
        double *const remaining = folds->remaining + group * n_classes;
        for (size_t g = 0; g < n_classes; g++)
            remaining[g] = (double)problem->class_size[g];
        for (size_t s = start; s < end; s++)
            remaining[problem->class_of[s]]--;
        double df = 0;
        for (size_t g = 0; g < n_classes; g++) {
            const double class_df = fmax(remaining[g] - 1, 0);
            folds->inverse_df[group * n_classes + g] = 1 / (class_df + problem->pooled_weight);
            df += class_df;
        }
        folds->pooled_df[group] = fmax(df, 1);
        folds->pooling[group] = problem->pooled_weight / (problem->diagonal_weight + df);
    }
}

static void centre_marker(const rn_isa isa, const rn_folds *const folds, const size_t j,
                          const double beta)
{
    const rn_search_problem *const problem = folds->problem;
    const size_t n = problem->n_samples;
    double *const v = folds->deviation + j * n, *const mean = folds->mean + j * problem->n_classes;
    double scaling[RN_SCALING_LENGTH];
    rn_activate_marker(isa, problem->values + j * n, n, beta, false, scaling, v);
    for (size_t s = 0; s < n; s++)
        mean[problem->class_of[s]] += v[s];
    for (size_t g = 0; g < problem->n_classes; g++)
        mean[g] /= (double)problem->class_size[g];
    for (size_t s = 0; s < n; s++)
        v[s] -= mean[problem->class_of[s]];
}

/* A group's samples leave one at a time. Each takes sqrt(m / (m - 1)) times its distance from the
 * mean of the m samples that its class still has. */
static void find_downdates(const rn_folds *const folds, const size_t j, double *const scratch)
{
    const rn_search_problem *const problem = folds->problem;
    const double *const deviation = folds->deviation + j * problem->n_samples;
    double *const downdate = folds->downdate + j * problem->n_samples;
    double *const sum_gone = scratch, *const count = scratch + problem->n_classes;
    for (size_t group = 0; group < problem->n_groups; group++) {
        const size_t start = problem->group_start[group], end = problem->group_start[group + 1];
        for (size_t s = start; s < end; s++) {
            sum_gone[problem->class_of[s]] = 0;
            count[problem->class_of[s]] = (double)problem->class_size[problem->class_of[s]];
        }
        for (size_t s = start; s < end; s++) {
            const int g = problem->class_of[s];
            const double m = count[g]--;
            downdate[s] = m > 1 ? sqrt(m / (m - 1)) * (deviation[s] + sum_gone[g] / m) : 0;
            sum_gone[g] += deviation[s];
        }
    }
}

/* As many layers as the average group has samples, so that at most half the places are empty. */
static void place_samples(rn_folds *const folds, const rn_context *const context)
{
    const rn_search_problem *const problem = folds->problem;
    const size_t *const start = problem->group_start, n_groups = problem->n_groups;
    const size_t n_layers = (problem->n_samples + n_groups - 1) / n_groups;
    for (size_t group = 0; group < n_groups; group++)
        folds->first_lane[group + 1] =
            folds->first_lane[group] + (start[group + 1] - start[group] + n_layers - 1) / n_layers;
    folds->n_layers = n_layers;
    folds->n_lanes = rn_round_up(folds->first_lane[n_groups], RN_MOST_DOUBLES);
    folds->layer_length = rn_round_up(folds->n_lanes * problem->n_classes, RN_LAYER_MULTIPLE);
    folds->weight = RN_NEW(context, double, (n_layers * folds->layer_length));
    folds->label = RN_NEW(context, double, (n_layers * folds->layer_length));
    for (size_t group = 0; group < n_groups; group++) {
        for (size_t s = start[group], member = 0; s < start[group + 1]; s++, member++) {
            const size_t place = member % n_layers * folds->layer_length +
                                 folds->first_lane[group] + member / n_layers;
            folds->place[s] = place;
            folds->weight[place] =
                1 / (double)(problem->n_classes * problem->class_size[problem->class_of[s]]);
            folds->label[place] = problem->class_of[s];
        }
    }
}

rn_folds rn_new_folds(const rn_search_problem *const problem, const double beta,
                      const rn_context *const context)
{
    const size_t n = problem->n_samples, p = problem->n_markers, n_classes = problem->n_classes;
    const size_t n_groups = problem->n_groups;
    rn_folds folds = {.problem = problem,
                      .first_lane = RN_NEW(context, size_t, n_groups + 1),
                      .place = RN_NEW(context, size_t, n),
                      .deviation = RN_NEW(context, double, (n * p)),
                      .downdate = RN_NEW(context, double, (n * p)),
                      .mean = RN_NEW(context, double, (n_classes * p)),
                      .remaining = RN_NEW(context, double, (n_groups * n_classes)),
                      .inverse_df = RN_NEW(context, double, (n_groups * n_classes)),
                      .pooled_df = RN_NEW(context, double, n_groups),
                      .pooling = RN_NEW(context, double, n_groups)};
    place_samples(&folds, context);
    count_fold_sizes(&folds);
    double *const scratch = RN_NEW(context, double, 2 * n_classes);
    for (size_t j = 0; j < p; j++) {
        centre_marker(context->isa, &folds, j, beta);
        find_downdates(&folds, j, scratch);
        if (j % RN_MARKERS_PER_POLL == 0)
            context->poll();
    }
    return folds;
}

double rn_class_scatters(const rn_folds *const folds, const size_t i, const size_t j,
                         double *const scatter)
{
    const rn_search_problem *const problem = folds->problem;
    const size_t n = problem->n_samples;
    for (size_t g = 0; g < problem->n_classes; g++)
        scatter[g] = 0;
    for (size_t s = 0; s < n; s++)
        scatter[problem->class_of[s]] += folds->deviation[i * n + s] * folds->deviation[j * n + s];
    double total = 0;
    for (size_t g = 0; g < problem->n_classes; g++)
        total += scatter[g];
    return total;
}

static double pooled_variance(const rn_folds *const folds, const size_t group, const double scatter)
{
    const double variance = scatter / folds->pooled_df[group];
    return folds->problem->pooled_weight *
           (variance > RN_VARIANCE_FLOOR ? variance : RN_VARIANCE_FLOOR);
}

double rn_fold_scatter(const rn_folds *const folds, const size_t group, const size_t j,
                       double total)
{
    const rn_search_problem *const problem = folds->problem;
    const double *const downdate = folds->downdate + j * problem->n_samples;
    for (size_t s = problem->group_start[group]; s < problem->group_start[group + 1]; s++)
        total -= downdate[s] * downdate[s];
    return total;
}

double rn_fold_ridge(const rn_folds *const folds, const size_t group, const double scatter)
{
    return pooled_variance(folds, group, scatter) - folds->pooling[group] * scatter;
}

void rn_fold_covariances(const rn_folds *const folds, const size_t i, const size_t j,
                         double *const scratch, double *const out)
{
    const rn_search_problem *const problem = folds->problem;
    const size_t n = problem->n_samples, n_classes = problem->n_classes;
    double *const scatter = scratch, *const gone = scratch + n_classes;
    const double total = rn_class_scatters(folds, i, j, scatter);
    for (size_t g = 0; g < n_classes; g++)
        gone[g] = 0;
    for (size_t group = 0; group < problem->n_groups; group++) {
        const size_t start = problem->group_start[group], end = problem->group_start[group + 1];
        double left = total;
        for (size_t s = start; s < end; s++) {
            const double product = folds->downdate[i * n + s] * folds->downdate[j * n + s];
            gone[problem->class_of[s]] += product;
            left -= product;
        }
        const double pooled =
            i == j ? pooled_variance(folds, group, left) : folds->pooling[group] * left;
        for (size_t g = 0; g < n_classes; g++) {
            const double entry =
                (scatter[g] - gone[g] + pooled) * folds->inverse_df[group * n_classes + g];
            gone[g] = 0;
            for (size_t lane = folds->first_lane[group]; lane < folds->first_lane[group + 1];
                 lane++)
                out[g * folds->n_lanes + lane] = entry;
        }
    }
}

void rn_fold_residuals(const rn_folds *const folds, const size_t j, double *const scratch,
                       double *const out)
{
    const rn_search_problem *const problem = folds->problem;
    const size_t n_classes = problem->n_classes;
    const double *const deviation = folds->deviation + j * problem->n_samples;
    const double *const mean = folds->mean + j * n_classes;
    double *const sum_gone = scratch;
    for (size_t group = 0; group < problem->n_groups; group++) {
        const size_t start = problem->group_start[group], end = problem->group_start[group + 1];
        for (size_t g = 0; g < n_classes; g++)
            sum_gone[g] = 0;
        for (size_t s = start; s < end; s++)
            sum_gone[problem->class_of[s]] += deviation[s];
        for (size_t g = 0; g < n_classes; g++) {
            const double remaining = folds->remaining[group * n_classes + g];
            /* A class with no sample left sits at z = 0, which tells nothing of those left out. */
            const double fold_mean = remaining > 0 ? mean[g] - sum_gone[g] / remaining : 0.5;
            for (size_t s = start; s < end; s++)
                out[g * folds->n_lanes + folds->place[s]] =
                    deviation[s] + (mean[problem->class_of[s]] - fold_mean);
        }
    }
}
