#include "common/ranks.h"

#include "common/threads.h"

enum { VALUES_BETWEEN_POLLS = 1 << 20, LEAST_VALUES_FOR_THREADS = 1 << 16 };

/* Batcher's merge exchange (Knuth, Algorithm 5.2.2M). Only counts when `exchanges` is NULL. */
static size_t list_exchanges(const size_t n, uint32_t *const exchanges)
{
    size_t top = 1, count = 0;
    while (2 * top < n)
        top *= 2;
    for (size_t bit = top; bit > 0; bit /= 2) {
        for (size_t span = 2 * top; span > bit; span /= 2) {
            const bool first_pass = span == 2 * top;
            const size_t gap = first_pass ? bit : span - bit;
            for (size_t i = 0; i + gap < n; i++) {
                if (((i & bit) == 0) != first_pass)
                    continue;
                if (exchanges != NULL) {
                    exchanges[2 * count] = (uint32_t)i;
                    exchanges[2 * count + 1] = (uint32_t)(i + gap);
                }
                count++;
            }
        }
    }
    return count;
}

static void gather_block(const rn_submatrix *const x, const rn_ranked_block *const block,
                         double *const to)
{
    for (size_t lane = 0; lane < block->n_columns; lane++) {
        const size_t j = block->first_column + lane;
        const double *const from = x->values + (x->columns ? (size_t)x->columns[j] : j) * x->stride;
        for (size_t i = 0; i < x->n_rows; i++)
            to[i * RN_RANK_BLOCK + lane] = from[x->rows ? (size_t)x->rows[i] : i];
    }
}

void rn_visit_ranks(const rn_context *const context, const rn_submatrix *const x,
                    void (*const visit)(const rn_ranked_block *, void *), void *const data)
{
    uint32_t *const exchanges = RN_NEW(context, uint32_t, 2 * list_exchanges(x->n_rows, NULL));
    const rn_sorter sorter = {x->n_rows, list_exchanges(x->n_rows, exchanges), exchanges};
    const size_t block_size = x->n_rows * RN_RANK_BLOCK;
    double *const memory = RN_NEW(context, double, 4 * block_size * (size_t)context->threads);
    const size_t batch = (VALUES_BETWEEN_POLLS / (block_size + 1) + 1) * RN_RANK_BLOCK;

    for (size_t start = 0; start < x->n_columns; start += batch) {
        const size_t end = rn_min_size(start + batch, x->n_columns);
        RN_OMP(parallel for num_threads(context->threads) schedule(static) if ((end - start) * x->n_rows >= LEAST_VALUES_FOR_THREADS))
        for (size_t first = start; first < end; first += RN_RANK_BLOCK) {
            double *const ranks = memory + 4 * block_size * (size_t)rn_thread_number();
            double ties[RN_RANK_BLOCK];
            const rn_ranked_block block = {first, rn_min_size(RN_RANK_BLOCK, end - first), ranks,
                                           ties};
            gather_block(x, &block, ranks);
            RN_PICK(context->isa, rn_rank_block)(&sorter, ranks, ranks + block_size, ties);
            visit(&block, data);
        }
        context->poll();
    }
}
