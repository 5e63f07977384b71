#include "outcome/cox.h"

#include <math.h>
#include <string.h>

#include "common/simd/rounding.h"
#include "common/threads.h"
#include "outcome/simd/cox_block.h"

enum { VALUES_BETWEEN_POLLS = 1 << 22, LEAST_VALUES_FOR_THREADS = 1 << 15 };

/* With a constant before the terms, one matrix of weighted products holds the sums of weights, of
 * terms and of their products. It is `width` by `width`, and `width` is n_terms + 1. */
typedef struct {
    const rn_follow_up *y;
    const double *x, *weight;
    size_t width;
    double *at_risk, *tied; /* the products of the risk set, and of its events at this time */
    double *mean;           /* width: among those at risk */
    /* Each is width by n_rows, and is kept at the first of tied rows: the hazard of that time with
     * its products with the means, for the censored and for its events; and the mean of `mean`. */
    double *step, *own_step, *centre;
} cox_job;

static double term(const cox_job *const job, const size_t row, const size_t j)
{
    return j == 0 ? 1 : job->x[(j - 1) * job->y->n_rows + row];
}

static void add_products(const cox_job *const job, const size_t row, double *const sums)
{
    for (size_t j = 0; j < job->width; j++)
        for (size_t k = 0; k < job->width; k++)
            sums[j * job->width + k] += job->weight[row] * term(job, row, j) * term(job, row, k);
}

/* Of the `n_events` tied at row `first`, this `share` have left the risk set. */
static void add_event(const cox_job *const job, const size_t first, const double share,
                      const double n_events, const rn_cox_terms *const out)
{
    const size_t width = job->width;
    const double total = job->at_risk[0] - share * job->tied[0];
    *out->log_likelihood -= log(total);
    for (size_t j = 0; j < width; j++) {
        job->mean[j] = (job->at_risk[j] - share * job->tied[j]) / total;
        job->step[first * width + j] += job->mean[j] / total;
        job->own_step[first * width + j] += (1 - share) * job->mean[j] / total;
        job->centre[first * width + j] += job->mean[j] / n_events;
    }
    for (size_t j = 1; j < width; j++)
        for (size_t k = 1; k < width; k++)
            out->information[(j - 1) * (width - 1) + k - 1] +=
                (job->at_risk[j * width + k] - share * job->tied[j * width + k]) / total -
                job->mean[j] * job->mean[k];
}

static void add_ties(const cox_job *const job, const size_t first, const size_t end,
                     const rn_cox_terms *const out)
{
    const size_t bytes = job->width * job->width * sizeof(double);
    if (rn_opens_stratum(job->y, first))
        memset(job->at_risk, 0, bytes);
    memset(job->tied, 0, bytes);
    size_t n_events = 0;
    for (size_t i = first; i < end; i++) {
        add_products(job, i, job->at_risk);
        if (job->y->event[i] > 0) {
            add_products(job, i, job->tied);
            n_events++;
        }
    }
    for (size_t k = 0; k < n_events; k++)
        add_event(job, first, (double)k / (double)n_events, (double)n_events, out);
}

/* `before` is the sum of the steps of all earlier times. */
static void finish_row(const cox_job *const job, const size_t row, const size_t first,
                       const double *const before, const rn_cox_terms *const out)
{
    const double event = job->y->event[row], weight = job->weight[row];
    const double *const step = (event > 0 ? job->own_step : job->step) + first * job->width;
    out->hazard[row] = before[0] + job->step[first * job->width];
    out->expected[row] = weight * (before[0] + step[0]);
    for (size_t j = 1; j < job->width; j++)
        out->residuals[(j - 1) * job->y->n_rows + row] =
            event * (term(job, row, j) - job->centre[first * job->width + j]) -
            term(job, row, j) * out->expected[row] + weight * (before[j] + step[j]);
}

void rn_cox_at(const rn_context *const context, const rn_follow_up *const y, const double *const x,
               const size_t n_terms, const double *const log_hazard, const rn_cox_terms *const out)
{
    const size_t n = y->n_rows, width = n_terms + 1;
    double *const weight = RN_NEW(context, double, n);
    for (size_t i = 0; i < n; i++) {
        weight[i] = exp(log_hazard[i]);
        *out->log_likelihood += y->event[i] * log_hazard[i];
    }
    const cox_job job = {.y = y,
                         .x = x,
                         .weight = weight,
                         .width = width,
                         .at_risk = RN_NEW(context, double, (width * width)),
                         .tied = RN_NEW(context, double, (width * width)),
                         .mean = RN_NEW(context, double, width),
                         .step = RN_NEW(context, double, (width * n)),
                         .own_step = RN_NEW(context, double, (width * n)),
                         .centre = RN_NEW(context, double, (width * n))};
    size_t *const first_of = RN_NEW(context, size_t, n);
    for (size_t first = 0, end = 0; first < n; first = end) {
        end = rn_end_of_ties(y, first);
        add_ties(&job, first, end, out);
        for (size_t i = first; i < end; i++)
            first_of[i] = first;
    }
    double *const before = RN_NEW(context, double, width);
    for (size_t row = n; row-- > 0;) {
        finish_row(&job, row, first_of[row], before, out);
        for (size_t j = 0; row == first_of[row] && j < width; j++)
            before[j] = rn_opens_stratum(y, row) ? 0 : before[j] + job.step[row * width + j];
    }
}

void rn_cox_screen(const rn_context *const context, const rn_follow_up *const y,
                   const rn_submatrix *const x, const rn_cox_effects *const out)
{
    const size_t block_size = y->n_rows * RN_COX_BLOCK;
    double *const memory = RN_NEW(context, double, (2 * block_size * (size_t)context->threads));
    size_t *const ends = RN_NEW(context, size_t, y->n_rows);
    for (size_t first = 0; first < y->n_rows; first = ends[first])
        ends[first] = rn_end_of_ties(y, first);
    const rn_cox_design design = {y->n_rows, y->event, ends};
    const size_t batch = (VALUES_BETWEEN_POLLS / (block_size + 1) + 1) * RN_COX_BLOCK;

    for (size_t start = 0; start < x->n_columns; start += batch) {
        const size_t end = rn_min_size(start + batch, x->n_columns);
        RN_OMP(parallel for num_threads(context->threads) schedule(dynamic, 16) if ((end - start) * y->n_rows >= LEAST_VALUES_FOR_THREADS))
        for (size_t first = start; first < end; first += RN_COX_BLOCK) {
            double *const block = memory + 2 * block_size * (size_t)rn_thread_number();
            const size_t count = rn_min_size(RN_COX_BLOCK, end - first);
            for (size_t lane = 0; lane < RN_COX_BLOCK; lane++) {
                const double *const from =
                    x->values + (first + rn_min_size(lane, count - 1)) * x->stride;
                /* The rows are in the order of time, which the processor cannot foresee. */
                for (size_t i = 0; first + RN_COX_BLOCK + lane < end && i < x->stride;
                     i += RN_MOST_DOUBLES)
                    __builtin_prefetch(from + RN_COX_BLOCK * x->stride + i, 0, 2);
                for (size_t i = 0; i < y->n_rows; i++)
                    block[i * RN_COX_BLOCK + lane] = from[x->rows[i]];
            }
            double effect[RN_COX_BLOCK], error[RN_COX_BLOCK];
            RN_PICK(context->isa, rn_cox_block)(&design, block, block + block_size, effect, error);
            memcpy(out->effect + first, effect, count * sizeof(double));
            memcpy(out->error + first, error, count * sizeof(double));
        }
        context->poll();
    }
}
