#include "network/gene_scores.h"

#include <math.h>
#include <string.h>

#include "common/simd/rounding.h"
#include "common/threads.h"

typedef struct {
    size_t n_samples, n_basis;
    const double *table, *running_total, *basis;
    size_t *group_sizes; /* n_samples for each thread */
    double *scores, *fidelity;
} scoring;

static double dot(const double *const a, const double *const b, const size_t n)
{
    double sums[4] = {0};
    size_t i = 0;
    for (; i + 4 <= n; i += 4)
        for (size_t k = 0; k < 4; k++)
            sums[k] += a[i + k] * b[i + k];
    for (; i < n; i++)
        sums[0] += a[i] * b[i];
    return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

/* The whole part of a mid-rank lies among its group's own ranks, so it names the group. */
static void score_tied_ranks(const scoring *const job, const double *const ranks, double *const out)
{
    const size_t n = job->n_samples;
    size_t *const sizes =
        memset(job->group_sizes + (size_t)rn_thread_number() * n, 0, n * sizeof n);
    for (size_t i = 0; i < n; i++)
        sizes[(size_t)ranks[i * RN_RANK_BLOCK] - 1]++;
    for (size_t i = 0; i < n; i++) {
        const double rank = ranks[i * RN_RANK_BLOCK];
        const size_t size = sizes[(size_t)rank - 1], below = ((size_t)(2 * rank) - size - 1) / 2;
        out[i] = (job->running_total[below + size] - job->running_total[below]) / (double)size;
    }
}

static void project_and_scale(const scoring *const job, double *const gene)
{
    const size_t n = job->n_samples;
    for (size_t k = 0; k < job->n_basis; k++) {
        const double *const direction = job->basis + k * n, along = dot(direction, gene, n);
        for (size_t i = 0; i < n; i++)
            gene[i] -= along * direction[i];
    }
    const double length = sqrt(dot(gene, gene, n)), scale = length > 1e-6 ? 1 / length : 0;
    for (size_t i = 0; i < n; i++)
        gene[i] *= scale;
}

static void score_block(const rn_ranked_block *const block, void *const data)
{
    const scoring *const job = data;
    const size_t n = job->n_samples;
    for (size_t c = 0; c < block->n_columns; c++) {
        double *const gene = job->scores + (block->first_column + c) * n;
        if (block->ties[c] > 0)
            score_tied_ranks(job, block->ranks + c, gene);
        else
            for (size_t i = 0; i < n; i++)
                gene[i] = job->table[(size_t)block->ranks[i * RN_RANK_BLOCK + c] - 1];
        job->fidelity[block->first_column + c] = sqrt(dot(gene, gene, n) / (double)(n - 1));
        project_and_scale(job, gene);
    }
}

void rn_gene_scores(const rn_context *const context, const rn_submatrix *const x,
                    const double *const table, const double *const basis, const size_t n_basis,
                    double *const scores, double *const fidelity)
{
    const size_t n = x->n_rows;
    double *const running_total = RN_NEW(context, double, n + 1);
    for (size_t i = 0; i < n; i++)
        running_total[i + 1] = running_total[i] + table[i];
    size_t *const group_sizes = RN_NEW(context, size_t, (size_t)context->threads * n);
    scoring job = {n, n_basis, table, running_total, basis, group_sizes, scores, fidelity};
    rn_visit_ranks(context, x, score_block, &job);
}

void rn_pair_correlations(const rn_context *const context, const double *const scores,
                          const size_t n_samples, const int *const first, const int *const second,
                          const size_t n_pairs, double *const out)
{
    const size_t batch = 1 + 100000000 / (n_samples + 1);
    for (size_t start = 0; start < n_pairs; start += batch) {
        const size_t end = rn_min_size(start + batch, n_pairs);
        RN_OMP(parallel for num_threads(context->threads))
        for (size_t k = start; k < end; k++)
            out[k] = dot(scores + (size_t)first[k] * n_samples,
                         scores + (size_t)second[k] * n_samples, n_samples);
        context->poll();
    }
}
