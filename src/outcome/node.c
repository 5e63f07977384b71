#include "outcome/node.h"

#include "classify/activation.h"
#include "common/ranks.h"
#include "common/threads.h"

enum { LEAST_VALUES_FOR_THREADS = 1 << 18 };

typedef struct {
    size_t n_rows, n_columns, n_nodes;
    const double *nodes;
    double *out;
} rank_job;

static void correlate_block(const rn_ranked_block *const block, void *const data)
{
    const rank_job *const job = data;
    const double n = (double)job->n_rows;
    for (size_t l = 0; l < job->n_nodes; l++) {
        const double *const node = job->nodes + l * job->n_rows;
        double sums[RN_RANK_BLOCK] = {0};
        for (size_t i = 0; i < job->n_rows; i++)
            for (size_t lane = 0; lane < RN_RANK_BLOCK; lane++)
                sums[lane] += node[i] * block->ranks[i * RN_RANK_BLOCK + lane];
        for (size_t lane = 0; lane < block->n_columns; lane++) {
            const double squares = (n * n * n - n - block->ties[lane]) / 12;
            job->out[l * job->n_columns + block->first_column + lane] =
                squares > 0.25 ? sums[lane] / sqrt(squares) : 0;
        }
    }
}

void rn_rank_correlations(const rn_context *const context, const rn_submatrix *const x,
                          const double *const nodes, const size_t n_nodes, double *const out)
{
    rank_job job = {x->n_rows, x->n_columns, n_nodes, nodes, NULL};
    job.out = out;
    rn_visit_ranks(context, x, correlate_block, &job);
}

static void standardise(double *const v, const size_t n, double *const mean, double *const sd)
{
    double sum = 0, squares = 0;
    for (size_t i = 0; i < n; i++)
        sum += v[i];
    const double centre = sum / (double)n;
    for (size_t i = 0; i < n; i++)
        squares += (v[i] - centre) * (v[i] - centre);
    const double variance = squares / (double)n;
    const double spread = variance > RN_VARIANCE_FLOOR ? sqrt(variance) : 0;
    const double factor = spread > 0 ? 1 / spread : 0;
    for (size_t i = 0; i < n; i++)
        v[i] = (v[i] - centre) * factor;
    *mean = centre;
    *sd = spread;
}

void rn_standardise_markers(const rn_context *const context, const rn_submatrix *const x,
                            const rn_standard_markers *const out)
{
    const size_t n = x->n_rows;
    double *const gathered = RN_NEW(context, double, (n * (size_t)context->threads));
    RN_OMP(parallel for num_threads(context->threads) if (n * x->n_columns >= LEAST_VALUES_FOR_THREADS))
    for (size_t j = 0; j < x->n_columns; j++) {
        double *const own = gathered + n * (size_t)rn_thread_number();
        const double *const from = x->values + (size_t)x->columns[j] * x->stride;
        for (size_t i = 0; i < n; i++)
            own[i] = from[x->rows[i]];
        double *const v = out->standard + j * n;
        rn_activate_marker(own, n, 1, true, out->scaling + j * RN_SCALING_LENGTH, v);
        standardise(v, n, out->mean + j, out->sd + j);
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

/* Cholesky's method with the best marker as each pivot. `left` and `variance` are what the markers
 * taken so far leave of each other's covariance with the node, and of its variance. */
void rn_forward_to_node(const rn_context *const context, const rn_node_moments *const moments,
                        const size_t n_wanted, int *const taken, double *const gain)
{
    const size_t p = moments->n_markers;
    double *const left = RN_NEW(context, double, p), *const variance = RN_NEW(context, double, p);
    double *const factors = RN_NEW(context, double, (p * n_wanted));
    bool *const is_taken = RN_NEW(context, bool, p);
    for (size_t j = 0; j < p; j++) {
        left[j] = moments->with_node[j];
        variance[j] = moments->among[j * p + j] + moments->ridge;
    }
    for (size_t k = 0; k < n_wanted; k++) {
        const size_t best = k < moments->n_first ? k : best_marker(left, variance, is_taken, p);
        const double root = sqrt(variance[best]), pull = left[best] / root;
        double *const factor = factors + k * p;
        for (size_t j = 0; j < p; j++)
            factor[j] = moments->among[best * p + j];
        for (size_t earlier = 0; earlier < k; earlier++)
            for (size_t j = 0; j < p; j++)
                factor[j] -= factors[earlier * p + j] * factors[earlier * p + best];
        for (size_t j = 0; j < p; j++) {
            factor[j] /= root;
            left[j] -= factor[j] * pull;
            variance[j] = fmax(variance[j] - factor[j] * factor[j], moments->ridge);
        }
        is_taken[best] = true;
        taken[k] = (int)best;
        gain[k] = pull * pull;
        if (k % 64 == 63)
            context->poll();
    }
}
