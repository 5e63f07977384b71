#include "network/gene_scores.h"

#include <math.h>
#include <string.h>

#include "common/simd/rounding.h"
#include "common/simd/sums.h"
#include "common/threads.h"

/* Projecting fills the gaps, and emptying them undoes a little of the projection. */
enum { PROJECTIONS_WITH_GAPS = 8, N_EXTREMES = 3 };

typedef struct {
    const rn_gene_table *genes;
    const rn_gene_scores *out;
    rn_isa isa;
    const double *running_total; /* of the table, from 0 */
    size_t *group_sizes;         /* n_rows for each thread */
} scoring;

typedef struct {
    const double *values, *ranks; /* the ranks are RN_RANK_BLOCK apart */
    size_t n, n_measured;
} ranked_gene;

static bool is_measured(const ranked_gene *const gene, const size_t i)
{
    return gene->ranks[i * RN_RANK_BLOCK] <= (double)gene->n_measured;
}

/* The sum of the table up to the same share of its length as `rank` is of the measured values. */
static double total_up_to(const scoring *const job, const ranked_gene *const gene,
                          const size_t rank)
{
    const double place = (double)rank * (double)gene->n / (double)gene->n_measured;
    const size_t whole = rn_min_size((size_t)place, gene->n - 1);
    return job->running_total[whole] + (place - (double)whole) * job->genes->table[whole];
}

/* The whole part of a mid-rank lies among its group's own ranks, so it names the group. */
static void score_groups(const scoring *const job, const ranked_gene *const gene, double *const out)
{
    const size_t n = gene->n;
    const double stretch = (double)n / (double)gene->n_measured;
    size_t *const sizes =
        memset(job->group_sizes + (size_t)rn_thread_number() * n, 0, n * sizeof n);
    for (size_t i = 0; i < n; i++)
        sizes[(size_t)gene->ranks[i * RN_RANK_BLOCK] - 1]++;
    for (size_t i = 0; i < n; i++) {
        const double rank = gene->ranks[i * RN_RANK_BLOCK];
        const size_t size = sizes[(size_t)rank - 1], below = ((size_t)(2 * rank) - size - 1) / 2;
        out[i] = is_measured(gene, i)
                     ? (total_up_to(job, gene, below + size) - total_up_to(job, gene, below)) /
                           ((double)size * stretch)
                     : 0;
    }
}

/* How far from the `median` a level may lie. A gene that is nearly constant has no limit. */
static double find_reach(const ranked_gene *const gene, const double wild_ratio,
                         double *const median)
{
    const double last = (double)gene->n_measured + 1;
    double low = INFINITY, middle = INFINITY, high = -INFINITY;
    for (size_t i = 0; i < gene->n; i++) {
        const double rank = gene->ranks[i * RN_RANK_BLOCK], value = gene->values[i];
        low = rank >= N_EXTREMES && rank < last && value < low ? value : low;
        middle = rank >= last / 2 && value < middle ? value : middle;
        high = rank <= last - N_EXTREMES && value > high ? value : high;
    }
    *median = middle;
    const double reach = fmax(high - middle, middle - low);
    return reach > 0 && gene->n_measured > 4 * (size_t)N_EXTREMES ? wild_ratio * reach : INFINITY;
}

/* Centres the values and gives them a mean size of 1. Returns whether any was pulled in. */
static bool centre_levels(const ranked_gene *const gene, const double wild_ratio, double *const out)
{
    double median = 0, sum = 0, size = 0;
    const double reach = find_reach(gene, wild_ratio, &median);
    bool is_wild = false;
    for (size_t i = 0; i < gene->n; i++) {
        const double offset = is_measured(gene, i) ? gene->values[i] - median : 0;
        out[i] = fabs(offset) > reach ? copysign(reach, offset) : offset;
        is_wild |= fabs(offset) > reach;
        sum += out[i];
        size += fabs(out[i]);
    }
    const double count = (double)gene->n_measured, scale = size > 0 ? count / size : 0;
    for (size_t i = 0; i < gene->n; i++)
        out[i] = is_measured(gene, i) ? (out[i] - sum / count) * scale : 0;
    return is_wild;
}

static void project_and_scale(const scoring *const job, const ranked_gene *const gene,
                              double *const out)
{
    const size_t n = gene->n;
    const bool has_gaps = gene->n_measured < n;
    const size_t times = has_gaps && job->genes->n_basis > 1 ? PROJECTIONS_WITH_GAPS : 1;
    for (size_t time = 0; time < times; time++) {
        for (size_t k = 0; k < job->genes->n_basis; k++) {
            const double *const direction = job->genes->basis + k * n;
            const double along = RN_PICK(job->isa, rn_dot)(direction, out, n);
            RN_PICK(job->isa, rn_add_multiple)(out, -along, direction, n);
        }
        for (size_t i = 0; has_gaps && i < n; i++)
            out[i] = is_measured(gene, i) ? out[i] : 0;
    }
    const double length = sqrt(RN_PICK(job->isa, rn_dot)(out, out, n));
    const double scale = length > 1e-6 ? 1 / length : 0;
    for (size_t i = 0; i < n; i++)
        out[i] *= scale;
}

static void score_block(const rn_ranked_block *const block, void *const data)
{
    const scoring *const job = data;
    const rn_submatrix *const x = &job->genes->x;
    const size_t n = x->n_rows;
    for (size_t c = 0; c < block->n_columns; c++) {
        const size_t j = block->first_column + c;
        const ranked_gene gene = {x->values + (size_t)x->columns[j] * x->stride, block->ranks + c,
                                  n, (size_t)job->genes->n_measured[j]};
        double *const scores = job->out->scores + j * n, *const levels = job->out->levels + j * n;
        if (block->ties[c] > 0 || gene.n_measured < n)
            score_groups(job, &gene, scores);
        else
            for (size_t i = 0; i < n; i++)
                scores[i] = job->genes->table[(size_t)gene.ranks[i * RN_RANK_BLOCK] - 1];
        job->out->tie_correction[j] =
            sqrt(RN_PICK(job->isa, rn_dot)(scores, scores, n) / (double)(gene.n_measured - 1));
        job->out->is_wild[j] = centre_levels(&gene, job->genes->wild_ratio, levels);
        project_and_scale(job, &gene, scores);
        project_and_scale(job, &gene, levels);
        double cubes = 0;
        for (size_t i = 0; i < n; i++)
            cubes += levels[i] * levels[i] * levels[i];
        job->out->skewness[j] = cubes * sqrt((double)gene.n_measured);
    }
}

void rn_score_genes(const rn_context *const context, const rn_gene_table *const genes,
                    const rn_gene_scores *const out)
{
    const size_t n = genes->x.n_rows;
    double *const running_total = RN_NEW(context, double, n + 1);
    for (size_t i = 0; i < n; i++)
        running_total[i + 1] = running_total[i] + genes->table[i];
    size_t *const group_sizes = RN_NEW(context, size_t, (size_t)context->threads * n);
    scoring job = {genes, out, context->isa, running_total, group_sizes};
    rn_visit_ranks(context, &genes->x, score_block, &job);
}
