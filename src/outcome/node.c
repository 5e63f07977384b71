#include "outcome/node.h"

#include "classify/activation.h"
#include "common/best_columns.h"
#include "common/ranks.h"
#include "common/simd/sums.h"
#include "common/threads.h"

enum { LEAST_VALUES_FOR_THREADS = 1 << 12 };

typedef struct {
    rn_isa isa;
    size_t n_rows, n_columns, n_nodes;
    const double *nodes;
    double *strength; /* n_columns by n_nodes */
} rank_job;

static void correlate_block(const rn_ranked_block *const block, void *const data)
{
    const rank_job *const job = data;
    const double n = (double)job->n_rows;
    for (size_t l = 0; l < job->n_nodes; l++) {
        double sums[RN_RANK_BLOCK];
        RN_PICK(job->isa, rn_weigh_block_rows)
        (block->ranks, job->nodes + l * job->n_rows, job->n_rows, sums);
        for (size_t lane = 0; lane < block->n_columns; lane++) {
            const double squares = (n * n * n - n - block->ties[lane]) / 12;
            job->strength[l * job->n_columns + block->first_column + lane] =
                squares > 0.25 ? fabs(sums[lane]) / sqrt(squares) : 0;
        }
    }
}

void rn_pool_for_nodes(const rn_context *const context, const rn_submatrix *const x,
                       const double *const nodes, const size_t n_nodes, const size_t n_wanted,
                       int *const best)
{
    const size_t p = x->n_columns;
    rank_job job = {context->isa, x->n_rows, p,
                    n_nodes,      nodes,     RN_NEW(context, double, (p * n_nodes))};
    rn_visit_ranks(context, x, correlate_block, &job);
    for (size_t l = 0; l < n_nodes; l++)
        rn_list_best(job.strength + l * p, p, n_wanted, best + l * n_wanted);
}

static void standardise(const rn_isa isa, double *const v, const size_t n, double *const mean,
                        double *const sd)
{
    *mean = RN_PICK(isa, rn_centre)(v, n);
    const double variance = RN_PICK(isa, rn_dot)(v, v, n) / (double)n;
    const double spread = variance > RN_VARIANCE_FLOOR ? sqrt(variance) : 0;
    const double factor = spread > 0 ? 1 / spread : 0;
    for (size_t i = 0; i < n; i++)
        v[i] *= factor;
    *sd = spread;
}

void rn_standardise_markers(const rn_context *const context, const rn_submatrix *const x,
                            const rn_standard_markers *const out)
{
    const size_t n = x->n_rows;
    const size_t each = rn_round_up(n, RN_MOST_DOUBLES);
    double *const gathered = RN_NEW(context, double, (each * (size_t)context->threads));
    RN_OMP(parallel for num_threads(context->threads) if (n * x->n_columns >= LEAST_VALUES_FOR_THREADS))
    for (size_t j = 0; j < x->n_columns; j++) {
        double *const own = gathered + each * (size_t)rn_thread_number();
        const double *const from = rn_column_of(x, j);
        for (size_t i = 0; i < n; i++)
            own[i] = from[x->rows[i]];
        double *const v = out->standard + j * n;
        rn_activate_marker(context->isa, own, n, 1, true, out->scaling + j * RN_SCALING_LENGTH, v);
        standardise(context->isa, v, n, out->mean + j, out->sd + j);
    }
}

static size_t best_marker(const double *const left, const double *const variance,
                          const bool *const is_taken, const size_t n_markers)
{
    size_t best = 0;
    double most = -1;
    for (size_t j = 0; j < n_markers; j++) {
        const double gain = left[j] * left[j] / variance[j];
        if (!is_taken[j] && gain > most) {
            most = gain;
            best = j;
        }
    }
    return best;
}

static double correlation(const rn_isa isa, const rn_node_moments *const moments, const size_t i,
                          const size_t j)
{
    const size_t n = moments->n_samples;
    return RN_PICK(isa, rn_dot)(moments->standard + i * n, moments->standard + j * n, n) /
           (double)n;
}

/* Cholesky's method with the best marker as each pivot. `left` and `variance` are what the markers
 * taken so far leave of each other's covariance with the node, and of its variance. */
void rn_forward_to_node(const rn_context *const context, const rn_node_moments *const moments,
                        const size_t n_wanted, int *const taken)
{
    const size_t p = moments->n_markers;
    double *const left = RN_NEW(context, double, p), *const variance = RN_NEW(context, double, p);
    double *const factors = RN_NEW(context, double, (p * n_wanted));
    bool *const is_taken = RN_NEW(context, bool, p);
    for (size_t j = 0; j < p; j++) {
        left[j] = moments->with_node[j];
        variance[j] = correlation(context->isa, moments, j, j) + moments->ridge;
    }
    for (size_t k = 0; k < n_wanted; k++) {
        const size_t best = k < moments->n_first ? k : best_marker(left, variance, is_taken, p);
        const double root = sqrt(variance[best]), pull = left[best] / root;
        double *const factor = factors + k * p;
        for (size_t j = 0; j < p; j++)
            factor[j] = is_taken[j] ? 0 : correlation(context->isa, moments, best, j);
        for (size_t earlier = 0; earlier < k; earlier++)
            RN_PICK(context->isa, rn_add_multiple)
        (factor, -factors[earlier * p + best], factors + earlier * p, p);
        for (size_t j = 0; j < p; j++) {
            factor[j] = is_taken[j] ? 0 : factor[j] / root;
            left[j] -= factor[j] * pull;
            variance[j] = fmax(variance[j] - factor[j] * factor[j], moments->ridge);
        }
        is_taken[best] = true;
        taken[k] = (int)best;
        context->poll();
    }
}
