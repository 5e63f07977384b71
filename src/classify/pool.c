#include "classify/pool.h"

#include "classify/simd/rank_tests.h"
#include "common/best_columns.h"
#include "common/simd/rounding.h"
#include "common/threads.h"

typedef struct {
    rn_isa isa;
    rn_rank_design design;
    size_t n_scores, padded_columns; /* for each labelling: a score a distinct class, then spread */
    double *scores;                  /* padded_columns by n_scores by n_labellings */
    double *scratch;
    const rn_submatrix *x;
    int *ranks;
} pool_job;

static void score_block(const rn_ranked_block *const block, void *const data)
{
    const pool_job *const job = data;
    double *const scratch =
        job->scratch + (size_t)rn_thread_number() * rn_rank_tests_scratch(&job->design);
    RN_PICK(job->isa, rn_rank_tests)
    (&job->design, block->ranks, scratch, job->scores + block->first_column, job->padded_columns);
    if (job->ranks != NULL)
        rn_store_whole_ranks(job->x, block, job->ranks);
}

void rn_pool_markers(const rn_context *const context, const rn_submatrix *const x,
                     const rn_labellings *const labels, const rn_marker_pools *const out)
{
    const size_t n_distinct = rn_distinct_classes(labels->n_classes), p = x->n_columns;
    const rn_grouped_rows rows = rn_group_rows(context, labels, x->n_rows);
    pool_job job = {.isa = context->isa,
                    .design = {x->n_rows, labels->n_labellings, labels->n_classes, n_distinct,
                               rows.members, rows.sizes},
                    .n_scores = n_distinct + 1,
                    .padded_columns = rn_round_up(p, RN_RANK_BLOCK),
                    .x = x,
                    .ranks = out->ranks};
    job.scores =
        RN_NEW(context, double, (job.padded_columns * job.n_scores * labels->n_labellings));
    job.scratch =
        RN_NEW(context, double, (rn_rank_tests_scratch(&job.design) * (size_t)context->threads));
    rn_visit_ranks(context, x, score_block, &job);

    const size_t n_wanted = out->n_by_level;
    int *const ranking = RN_NEW(context, int, (n_wanted * (n_distinct + 1)));
    int *const named_by = ranking + n_wanted * n_distinct;
    for (size_t l = 0; l < labels->n_labellings; l++) {
        const double *const level = job.scores + l * job.n_scores * job.padded_columns;
        const double *const spread = level + n_distinct * job.padded_columns;
        int *const columns = out->by_level + l * n_wanted;
        for (size_t g = 0; g < n_distinct; g++)
            rn_list_best(level + g * job.padded_columns, p, n_wanted, ranking + g * n_wanted);
        rn_take_turns(context, ranking, n_wanted, p, n_distinct, n_wanted, columns, named_by);

        int *const widest = out->by_spread + l * out->n_by_spread;
        rn_list_best(spread, p, out->n_by_spread, widest);
        for (size_t i = 0; i < out->n_by_spread; i++)
            out->chi_square[l * out->n_by_spread + i] = spread[widest[i]];
        context->poll();
    }
}
