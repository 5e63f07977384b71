#include "common/ranks.h"

#include "common/radix_ranks.h"
#include "common/threads.h"

enum { VALUES_BETWEEN_POLLS = 1 << 20, LEAST_VALUES_FOR_THREADS = 1 << 16 };

/* A network's work for each value grows with the rows, and a radix sort's does not. Ranks are
 * exact, so the choice changes no result. */
static const size_t most_network_rows[] = {
    [RN_ISA_BASELINE] = 200, [RN_ISA_AVX2] = 400, [RN_ISA_AVX512] = 800};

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

static void gather_column(const rn_submatrix *const x, const size_t j, double *const to,
                          const size_t step)
{
    const double *const from = rn_column_of(x, j);
    for (size_t i = 0; i < x->n_rows; i++)
        to[i * step] = from[x->rows ? (size_t)x->rows[i] : i];
}

/* `memory` holds the block, and then its scratch. There is no `sorter` for tall columns. */
static void rank_block(const rn_isa isa, const rn_submatrix *const x, const rn_sorter *const sorter,
                       const rn_ranked_block *const block, double *const memory, double *const ties,
                       const rn_radix_scratch *const radix)
{
    const size_t n = x->n_rows;
    double *const scratch = memory + n * RN_RANK_BLOCK;
    if (sorter != NULL) {
        for (size_t lane = 0; lane < block->n_columns; lane++)
            gather_column(x, block->first_column + lane, memory + lane, RN_RANK_BLOCK);
        RN_PICK(isa, rn_rank_block)(sorter, memory, scratch, ties);
        return;
    }
    for (size_t lane = 0; lane < block->n_columns; lane++) {
        gather_column(x, block->first_column + lane, scratch + lane * n, 1);
        ties[lane] = rn_radix_ranks(scratch + lane * n, n, radix);
    }
    for (size_t i = 0; i < n; i++)
        for (size_t lane = 0; lane < RN_RANK_BLOCK; lane++)
            memory[i * RN_RANK_BLOCK + lane] = scratch[lane * n + i];
}

static rn_sorter new_sorter(const rn_context *const context, const size_t n_rows)
{
    uint32_t *const exchanges = RN_NEW(context, uint32_t, 2 * list_exchanges(n_rows, NULL));
    return (rn_sorter){n_rows, list_exchanges(n_rows, exchanges), exchanges};
}

void rn_visit_ranks(const rn_context *const context, const rn_submatrix *const x,
                    void (*const visit)(const rn_ranked_block *, void *), void *const data)
{
    const bool is_tall = x->n_rows > most_network_rows[context->isa];
    const rn_sorter sorter = new_sorter(context, is_tall ? 0 : x->n_rows);
    const size_t threads = (size_t)context->threads, block_size = x->n_rows * RN_RANK_BLOCK;
    const size_t each = (is_tall ? 2 : 4) * block_size;
    double *const memory = RN_NEW(context, double, (each * threads));
    rn_radix_scratch *const radix = RN_NEW(context, rn_radix_scratch, threads);
    for (size_t thread = 0; is_tall && thread < threads; thread++)
        radix[thread] = rn_new_radix_scratch(context, x->n_rows);
    const size_t batch =
        (VALUES_BETWEEN_POLLS / (block_size + 1) / threads + 1) * threads * RN_RANK_BLOCK;

    for (size_t start = 0; start < x->n_columns; start += batch) {
        const size_t end = rn_min_size(start + batch, x->n_columns);
        RN_OMP(parallel for num_threads(context->threads) schedule(static) if ((end - start) * x->n_rows >= LEAST_VALUES_FOR_THREADS))
        for (size_t first = start; first < end; first += RN_RANK_BLOCK) {
            const size_t thread = (size_t)rn_thread_number();
            double *const ranks = memory + each * thread;
            double ties[RN_RANK_BLOCK] = {0};
            const rn_ranked_block block = {first, rn_min_size(RN_RANK_BLOCK, end - first), ranks,
                                           ties};
            rank_block(context->isa, x, is_tall ? NULL : &sorter, &block, ranks, ties,
                       radix + thread);
            visit(&block, data);
        }
        context->poll();
    }
}
