#include "search/search_filter.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "search/search_conditioning.h"
#include "search/simd/search_sweep.h"

enum { MOST_DOWNDATES = 64 };

/* Lanes past either limit are left out of the bound, and so count as no loss. The second keeps
 * densities far inside the range of a float. */
static const double largest_error = 0.25, largest_log2_height = 50;

static const double bits_per_nat = 1.4426950408889634, unit_roundoff = FLT_EPSILON / 2;

typedef struct {
    size_t sample, group;
    double hardness;
} lane_summary;

typedef struct {
    const rn_folds *folds;
    rn_filter *filter;
    double estimate_error;
    double *scale;                 /* for each marker */
    size_t *cell_of, *downdate_of; /* for each sample, within its group */
    double *variances, *residuals; /* of one marker */
    double *scratch;
    const rn_conditioning *conditioning; /* for each group */
    lane_summary *lanes;
} builder;

static void find_cells(const builder *const b, const rn_context *const context)
{
    const rn_search_problem *const problem = b->folds->problem;
    size_t *const cell = RN_NEW(context, size_t, problem->n_classes);
    size_t *const count = RN_NEW(context, size_t, problem->n_classes);
    for (size_t group = 0; group < problem->n_groups; group++) {
        const size_t start = problem->group_start[group], end = problem->group_start[group + 1];
        size_t n_cells = 0;
        for (size_t s = start; s < end; s++)
            count[problem->class_of[s]] = 0;
        for (size_t s = start; s < end; s++) {
            const int g = problem->class_of[s];
            if (count[g] == 0)
                cell[g] = n_cells++;
            b->cell_of[s] = cell[g];
            b->downdate_of[s] = count[g]++;
            b->filter->cell_size = rn_max_size(b->filter->cell_size, count[g]);
            b->lanes[s] = (lane_summary){s, group, 0};
        }
        b->filter->n_cells = rn_max_size(b->filter->n_cells, n_cells);
    }
}

static int harder_first(const void *const first, const void *const second)
{
    const lane_summary *const a = first, *const b = second;
    return (a->hardness < b->hardness) - (a->hardness > b->hardness);
}

/* A sample's expected loss, guessed from its distance to each class on an average panel. */
static void order_lanes(const builder *const b, const rn_context *const context)
{
    const rn_search_problem *const problem = b->folds->problem;
    const size_t n_lanes = b->folds->n_lanes,
                 n_values = b->folds->n_layers * b->folds->layer_length;
    double *const distance = RN_NEW(context, double, n_values);
    for (size_t j = 0; j < problem->n_markers; j++) {
        rn_fold_residuals(b->folds, j, b->scratch, b->residuals);
        for (size_t at = 0; at < n_values; at++)
            distance[at] += b->residuals[at] * b->residuals[at] * b->scale[j] * b->scale[j];
    }
    const double sharpness = 0.5 * (double)problem->max_size / (double)problem->n_markers;
    for (size_t s = 0; s < problem->n_samples; s++) {
        const size_t place = b->folds->place[s];
        const double own = distance[(size_t)problem->class_of[s] * n_lanes + place];
        double odds = 0;
        for (size_t g = 0; g < problem->n_classes; g++)
            odds += exp(sharpness * (own - distance[g * n_lanes + place]));
        b->lanes[s].hardness = b->folds->weight[place] * (1 - 1 / odds) * (1 - 1 / odds);
    }
    qsort(b->lanes, problem->n_samples, sizeof *b->lanes, harder_first);
}

/* The sweep is an exact factorisation of a covariance whose scaled entries are each off by a few
 * roundings for every term that forms them (Higham's backward error for Cholesky). With that
 * matrix's norm over the smallest eigenvalue, the covariance is right to a factor of 1 + error. */
static double covariance_error(const builder *const b, const rn_conditioning *const fold)
{
    const size_t size = b->folds->problem->max_size;
    const size_t roundings = b->filter->n_cells + b->filter->cell_size + 2 * size + 16;
    const double error = (double)(size * roundings) * unit_roundoff / fold->eigenvalue;
    const double log2_height =
        0.5 * (double)size * log2(fold->largest_pivot / fold->smallest_pivot);
    return error > 0 && log2_height <= largest_log2_height ? error / (1 - fmin(error, 0.5)) : 1;
}

static float *lane_start(const rn_filter *const filter, const size_t lane)
{
    return filter->blocks + lane / filter->width * filter->block_vectors * filter->width +
           lane % filter->width;
}

/* Fills a lane's head, and gives each class's factor for residuals, unless the lane is left out. */
static void fill_head(const builder *const b, const size_t index, double *const stretch)
{
    const rn_folds *const folds = b->folds;
    const rn_search_problem *const problem = folds->problem;
    const lane_summary *const summary = &b->lanes[index];
    const size_t width = b->filter->width, group = summary->group, n_cells = b->filter->n_cells;
    float *const lane = lane_start(b->filter, index);
    const double error = covariance_error(b, &b->conditioning[group]);
    if (error > largest_error)
        return;
    const double relative = error + 2.1 * b->estimate_error * (1 + error);
    const double offset =
        (double)problem->max_size * (0.7 * error + 1.1 * b->estimate_error) + RN_EXP2_ERROR;
    lane[RN_LANE_POOLING * width] = (float)folds->pooling[group];
    lane[RN_LANE_WEIGHT * width] = (float)folds->weight[folds->place[summary->sample]];
    lane[RN_LANE_LABEL * width] = (float)problem->class_of[summary->sample];
    lane[RN_LANE_MARGIN * width] = (float)relative;
    for (size_t g = 0; g < problem->n_classes; g++) {
        float *const head = lane + (RN_LANE_FIELDS + g * (RN_CLASS_FIELDS + n_cells)) * width;
        const double df = 1 / folds->inverse_df[group * problem->n_classes + g];
        const bool is_own = (size_t)problem->class_of[summary->sample] == g;
        head[RN_CLASS_GAIN * width] = (float)sqrt(df);
        head[RN_CLASS_ENERGY * width] = is_own ? 0 : (float)(2 * offset * bits_per_nat);
        stretch[g] = sqrt(0.5 * bits_per_nat * df * (is_own ? 1 / (1 + relative) : 1 + relative));
        for (size_t s = problem->group_start[group]; s < problem->group_start[group + 1]; s++)
            head[(RN_CLASS_FIELDS + b->cell_of[s]) * width] =
                (float)(folds->pooling[group] + ((size_t)problem->class_of[s] == g));
    }
}

static void fill_marker(const builder *const b, const size_t j, const double *const stretches)
{
    const rn_folds *const folds = b->folds;
    const rn_search_problem *const problem = folds->problem;
    const rn_filter *const filter = b->filter;
    const size_t n = problem->n_samples, n_classes = problem->n_classes, width = filter->width;
    const double scale = b->scale[j], total = rn_class_scatters(folds, j, j, b->scratch);
    rn_fold_covariances(folds, j, j, b->scratch, b->variances);
    rn_fold_residuals(folds, j, b->scratch, b->residuals);
    for (size_t index = 0; index < n; index++) {
        const size_t sample = b->lanes[index].sample, group = b->lanes[index].group;
        const double *const stretch = stretches + index * n_classes;
        const bool is_left_out =
            stretch[0] == 0 || rn_is_collapsed(rn_fold_scatter(folds, group, j, total), total);
        float *to =
            lane_start(filter, index) + (filter->head_vectors + j * filter->marker_vectors) * width;
        for (size_t g = 0; g < n_classes; g++, to += RN_MARKER_FIELDS * width) {
            const double variance = b->variances[g * folds->n_lanes + folds->first_lane[group]];
            const double residual = b->residuals[g * folds->n_lanes + folds->place[sample]];
            to[RN_MARKER_VARIANCE * width] =
                is_left_out
                    ? NAN
                    : (float)(variance * scale * scale / folds->inverse_df[group * n_classes + g]);
            to[RN_MARKER_RESIDUAL * width] = (float)(residual * scale * stretch[g]);
        }
        for (size_t s = problem->group_start[group]; s < problem->group_start[group + 1]; s++)
            to[(b->cell_of[s] * filter->cell_size + b->downdate_of[s]) * width] =
                (float)(folds->downdate[j * n + s] * scale);
    }
}

static void fill_deviations(const builder *const b)
{
    const rn_search_problem *const problem = b->folds->problem;
    double *row = b->filter->deviations;
    for (size_t g = 0; g < problem->n_classes; g++) {
        for (size_t s = 0; s < problem->n_samples; s++) {
            if ((size_t)problem->class_of[s] != g)
                continue;
            for (size_t j = 0; j < problem->n_markers; j++)
                row[j] = b->folds->deviation[j * problem->n_samples + s] * b->scale[j];
            row += b->filter->row_length;
        }
    }
}

static void lay_out(const builder *const b, const rn_context *const context)
{
    rn_filter *const f = b->filter;
    const size_t n = b->folds->problem->n_samples;
    f->n_blocks = rn_round_up(n, f->width) / f->width;
    f->head_vectors = RN_LANE_FIELDS + f->n_classes * (RN_CLASS_FIELDS + f->n_cells);
    f->marker_vectors = f->n_classes * RN_MARKER_FIELDS + f->n_cells * f->cell_size;
    f->block_vectors = f->head_vectors + f->n_markers * f->marker_vectors;
    f->blocks = RN_NEW(context, float, (f->n_blocks * f->block_vectors * f->width));
    f->row_length = rn_round_up(f->n_markers, RN_SCATTER_RUN);
    f->deviations = RN_NEW(context, double, (n * f->row_length));
    /* Allows for the last reciprocal, squared; for the sums; and for the floor under densities. */
    f->slope =
        1 + 2.1 * b->estimate_error + (double)(f->n_blocks + 4 * f->n_classes + 32) * FLT_EPSILON;
    const double floor_error = (double)f->n_classes * exp2(largest_log2_height - RN_ENERGY_RANGE);
    f->intercept = 8 * (f->n_classes == 2 ? floor_error * floor_error : floor_error);
}

const rn_filter *rn_new_filter(const rn_folds *const folds, const rn_context *const context)
{
    const rn_search_problem *const problem = folds->problem;
    const size_t n = problem->n_samples, p = problem->n_markers, n_classes = problem->n_classes;
    const rn_sweep_traits traits = RN_PICK(context->isa, rn_describe_sweep)();
    rn_filter *const filter = RN_NEW(context, rn_filter, 1);
    *filter = (rn_filter){.n_markers = p,
                          .n_classes = n_classes,
                          .width = traits.width,
                          .class_size = problem->class_size};
    builder b = {.folds = folds,
                 .filter = filter,
                 .estimate_error = traits.estimate_error,
                 .scale = RN_NEW(context, double, p),
                 .cell_of = RN_NEW(context, size_t, n),
                 .downdate_of = RN_NEW(context, size_t, n),
                 .variances = RN_NEW(context, double, folds->layer_length),
                 .residuals = RN_NEW(context, double, (folds->n_layers * folds->layer_length)),
                 .scratch = RN_NEW(context, double, 2 * n_classes),
                 .lanes = RN_NEW(context, lane_summary, n)};
    find_cells(&b, context);
    if (problem->max_size < 2 || filter->n_cells * filter->cell_size > MOST_DOWNDATES)
        return NULL;
    lay_out(&b, context);

    b.conditioning = rn_find_conditioning(folds, b.scale, context);
    order_lanes(&b, context);

    double *const stretches = RN_NEW(context, double, (n * n_classes));
    for (size_t index = 0; index < n; index++)
        fill_head(&b, index, stretches + index * n_classes);
    for (size_t j = 0; j < p; j++) {
        fill_marker(&b, j, stretches);
        if (j % RN_MARKERS_PER_POLL == 0)
            context->poll();
    }
    fill_deviations(&b);
    return filter;
}
