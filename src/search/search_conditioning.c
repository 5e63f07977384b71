#include "search/search_conditioning.h"

#include <R_ext/Lapack.h>
#include <math.h>

#include "classify/activation.h"

/* A covariance is a positive semi-definite matrix plus the ridge that shrinkage puts on its
 * diagonal, which gives one bound. The ridge fades as samples are added, so with many samples a
 * second bound starts from the spectrum of the class's whole scatter. */
enum { FEWEST_SAMPLES_FOR_SPECTRUM = 250, MOST_MARKERS_FOR_SPECTRUM = 200, MOST_HALVINGS = 10 };

/* One class in one fold, over all markers. `whole` is the least that any fold starts from: the
 * class's scatter plus the least pooling times the total. */
typedef struct {
    double ridge;       /* least, as a share of the scale of errors */
    double whole;       /* least, as a share of the scale of errors */
    double taken_share; /* most that the group takes, as a share of `whole` */
} extremes;

/* Unlike fmin() and fmax(), these compile to one instruction. */
static double lesser(const double a, const double b)
{
    return a < b ? a : b;
}

static double greater(const double a, const double b)
{
    return a > b ? a : b;
}

typedef struct {
    const rn_folds *folds;
    double least_pooling;
    double *scatters, *scratch, *variances;
    extremes *seen; /* for each group, by class */
    rn_conditioning *groups;
} survey;

/* Returns the marker's scale. */
static double survey_marker(const survey *const s, const size_t j)
{
    const rn_folds *const folds = s->folds;
    const rn_search_problem *const problem = folds->problem;
    const double total = rn_class_scatters(folds, j, j, s->scatters);
    const double precision = 1 / greater(total / (double)problem->n_samples, RN_VARIANCE_FLOOR);
    rn_fold_covariances(folds, j, j, s->scratch, s->variances);
    for (size_t group = 0; group < problem->n_groups; group++) {
        const double kept = rn_fold_scatter(folds, group, j, total);
        if (rn_is_collapsed(kept, total))
            continue;
        const double ridge = rn_fold_ridge(folds, group, kept);
        rn_conditioning *const out = &s->groups[group];
        for (size_t g = 0, at = group * problem->n_classes; g < problem->n_classes; g++, at++) {
            const double variance = s->variances[g * folds->n_lanes + folds->first_lane[group]];
            const double after = variance / folds->inverse_df[at];
            const double before = s->scatters[g] + folds->pooling[group] * total;
            const double whole = s->scatters[g] + s->least_pooling * total;
            const double per_error = 1 / greater(before, after);
            extremes *const seen = &s->seen[at];
            seen->ridge = lesser(seen->ridge, ridge * per_error);
            seen->whole = lesser(seen->whole, whole * per_error);
            if (whole > 0)
                seen->taken_share = greater(seen->taken_share, (before - after + ridge) / whole);
            out->smallest_pivot =
                lesser(out->smallest_pivot, ridge * folds->inverse_df[at] * precision);
            out->largest_pivot = greater(out->largest_pivot, variance * precision);
        }
    }
    return sqrt(precision);
}

/* The largest power of a half that can be taken from the diagonal, as a share of it, and leave
 * the matrix positive definite; or 0. */
static double eigenvalue_floor(const double *const matrix, const size_t p, double *const work)
{
    const int order = (int)p;
    double share = 0.5;
    for (int halving = 0; halving < MOST_HALVINGS; halving++, share /= 2) {
        for (size_t at = 0; at < p * p; at++)
            work[at] = at % (p + 1) == 0 ? (1 - share) * matrix[at] : matrix[at];
        int failure = 0;
        F77_CALL(dpotrf)("L", &order, work, &order, &failure FCONE);
        if (failure == 0)
            return share;
    }
    return 0;
}

static void find_spectra(const survey *const s, double *const floors,
                         const rn_context *const context)
{
    const size_t p = s->folds->problem->n_markers, n_classes = s->folds->problem->n_classes;
    double *const wholes = RN_NEW(context, double, (n_classes + 1) * p * p);
    for (size_t j = 0; j < p; j++) {
        for (size_t i = j; i < p; i++) {
            const double total = rn_class_scatters(s->folds, i, j, s->scatters);
            for (size_t g = 0; g < n_classes; g++)
                wholes[(g * p + j) * p + i] = s->scatters[g] + s->least_pooling * total;
        }
        context->poll();
    }
    for (size_t g = 0; g < n_classes; g++)
        floors[g] = eigenvalue_floor(wholes + g * p * p, p, wholes + n_classes * p * p);
}

const rn_conditioning *rn_find_conditioning(const rn_folds *const folds, double *const scale,
                                            const rn_context *const context)
{
    const rn_search_problem *const problem = folds->problem;
    const size_t n_classes = problem->n_classes, n_groups = problem->n_groups;
    survey s = {.folds = folds,
                .least_pooling = INFINITY,
                .scatters = RN_NEW(context, double, n_classes),
                .scratch = RN_NEW(context, double, 2 * n_classes),
                .variances = RN_NEW(context, double, folds->layer_length),
                .seen = RN_NEW(context, extremes, (n_groups * n_classes)),
                .groups = RN_NEW(context, rn_conditioning, n_groups)};
    for (size_t group = 0; group < n_groups; group++) {
        s.least_pooling = lesser(s.least_pooling, folds->pooling[group]);
        s.groups[group] = (rn_conditioning){1, 1, 1};
        for (size_t g = 0; g < n_classes; g++)
            s.seen[group * n_classes + g] = (extremes){1, 1, 0};
    }
    for (size_t j = 0; j < problem->n_markers; j++) {
        scale[j] = survey_marker(&s, j);
        if (j % RN_MARKERS_PER_POLL == 0)
            context->poll();
    }

    double *const floors = RN_NEW(context, double, n_classes);
    if (problem->n_samples >= FEWEST_SAMPLES_FOR_SPECTRUM &&
        problem->n_markers <= MOST_MARKERS_FOR_SPECTRUM)
        find_spectra(&s, floors, context);
    /* What the group takes from a panel has no eigenvalue above its trace. */
    for (size_t at = 0; at < n_groups * n_classes; at++) {
        const extremes seen = s.seen[at];
        const double left = floors[at % n_classes] - (double)problem->max_size * seen.taken_share;
        double *const eigenvalue = &s.groups[at / n_classes].eigenvalue;
        *eigenvalue = lesser(*eigenvalue, seen.ridge + greater(left, 0) * seen.whole);
    }
    return s.groups;
}
