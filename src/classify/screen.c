#include "classify/screen.h"

#include <math.h>

#include "common/simd/rounding.h"
#include "common/threads.h"

/* Statistics are multiples of 1 / (pairs of samples), so the null is counted exactly in bins of
 * that width. Past this many pairs the bins are wider, which can only raise a p-value. */
enum { MOST_BINS = 1 << 16 };

typedef struct {
    rn_isa isa;
    size_t n_rows, n_columns, n_labellings, n_classes;
    const uint32_t *members; /* for each labelling, the rows in order of class */
    const size_t *sizes;     /* n_classes by n_labellings */
    const size_t *bins;      /* for each class, the bin of a perfect separation */
    size_t n_bins;
    uint64_t *null_counts; /* n_bins by n_classes by threads */
    const rn_rank_screen *out;
} screen_job;

static size_t bin_of(const double statistic, const size_t bins)
{
    return (size_t)(int32_t)(fabs(statistic) * (double)bins + 1e-7);
}

rn_grouped_rows rn_group_rows(const rn_context *const context, const rn_labellings *const labels,
                              const size_t n_rows)
{
    uint32_t *const members = RN_NEW(context, uint32_t, (n_rows * labels->n_labellings));
    size_t *const sizes = RN_NEW(context, size_t, (labels->n_classes * labels->n_labellings));
    for (size_t l = 0; l < labels->n_labellings; l++)
        for (size_t g = 0, next = l * n_rows; g < labels->n_classes; g++)
            for (size_t i = 0; i < n_rows; i++)
                if ((size_t)labels->classes[l * n_rows + i] == g) {
                    members[next++] = (uint32_t)i;
                    sizes[l * labels->n_classes + g]++;
                }
    return (rn_grouped_rows){members, sizes};
}

static void screen_block(const rn_ranked_block *const block, void *const data)
{
    const screen_job *const job = data;
    uint64_t *const counts =
        job->null_counts + (size_t)rn_thread_number() * job->n_classes * job->n_bins;
    for (size_t lane = 0; lane < block->n_columns; lane++)
        job->out->ties[block->first_column + lane] = block->ties[lane];

    for (size_t l = 0; l < job->n_labellings; l++) {
        const uint32_t *members = job->members + l * job->n_rows;
        for (size_t g = 0; g < rn_distinct_classes(job->n_classes); g++) {
            const size_t size = job->sizes[l * job->n_classes + g], bins = job->bins[g];
            const double pairs = (double)rn_max_size(size * (job->n_rows - size), 1);
            const double expected = (double)(size * (job->n_rows + 1));
            double sums[RN_RANK_BLOCK];
            RN_PICK(job->isa, rn_sum_block_rows)(block->ranks, members, size, sums);
            members += size;
            for (size_t lane = 0; lane < RN_RANK_BLOCK; lane++)
                sums[lane] = (2 * sums[lane] - expected) / pairs;
            for (size_t lane = 0; lane < block->n_columns; lane++) {
                if (l == 0)
                    job->out->statistic[g * job->n_columns + block->first_column + lane] =
                        sums[lane];
                else
                    counts[g * job->n_bins + bin_of(sums[lane], bins)]++;
            }
        }
    }
}

static void pool_p_values(const screen_job *const job, const size_t threads, const size_t g)
{
    uint64_t *const at_least = job->null_counts + g * job->n_bins;
    uint64_t total = 0;
    for (size_t bin = job->n_bins; bin-- > 0;) {
        for (size_t thread = 0; thread < threads; thread++)
            total += at_least[thread * job->n_classes * job->n_bins + bin];
        at_least[bin] = total;
    }
    for (size_t at = g * job->n_columns; at < (g + 1) * job->n_columns; at++) {
        const size_t bin = bin_of(job->out->statistic[at], job->bins[g]);
        job->out->p_value[at] = (double)(at_least[bin] + 1) / (double)(total + 1);
    }
}

void rn_screen_by_rank(const rn_context *const context, const rn_submatrix *const x,
                       const rn_labellings *const labels, const rn_rank_screen *const out)
{
    size_t *const bins = RN_NEW(context, size_t, labels->n_classes);
    const rn_grouped_rows rows = rn_group_rows(context, labels, x->n_rows);
    screen_job job = {.isa = context->isa,
                      .n_rows = x->n_rows,
                      .n_columns = x->n_columns,
                      .n_labellings = labels->n_labellings,
                      .n_classes = labels->n_classes,
                      .members = rows.members,
                      .sizes = rows.sizes,
                      .bins = bins,
                      .out = out};
    for (size_t g = 0; g < job.n_classes; g++) {
        bins[g] = rn_min_size(job.sizes[g] * (job.n_rows - job.sizes[g]), MOST_BINS);
        job.n_bins = rn_max_size(job.n_bins, bins[g] + 1);
    }
    const size_t threads = (size_t)context->threads;
    job.null_counts = RN_NEW(context, uint64_t, job.n_bins * job.n_classes * threads);

    rn_visit_ranks(context, x, screen_block, &job);
    for (size_t g = 0; g < rn_distinct_classes(job.n_classes); g++)
        pool_p_values(&job, threads, g);
    for (size_t j = 0; job.n_classes == 2 && j < job.n_columns; j++) {
        out->statistic[job.n_columns + j] = 0.0 - out->statistic[j];
        out->p_value[job.n_columns + j] = out->p_value[j];
    }
}

void rn_take_turns(const rn_context *const context, const int *const ranking, const size_t n_ranked,
                   const size_t n_columns, const size_t n_classes, const size_t n_wanted,
                   int *const column, int *const named_by)
{
    bool *const named = RN_NEW(context, bool, n_columns);
    size_t *const next = RN_NEW(context, size_t, n_classes);
    for (size_t turn = 0; turn < n_wanted; turn++) {
        const size_t g = turn % n_classes;
        const int *const choices = ranking + g * n_ranked;
        while (next[g] + 1 < n_ranked && named[choices[next[g]]])
            next[g]++;
        column[turn] = choices[next[g]];
        named_by[turn] = (int)g;
        named[column[turn]] = true;
    }
}
