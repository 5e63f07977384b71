#include "common/ranks.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "common/radix_ranks.h"
#include "common/threads.h"

enum { VALUES_BETWEEN_POLLS = 1 << 23, LEAST_VALUES_FOR_THREADS = 1 << 16 };

/* A network's work for each value grows with the rows, and a radix sort's does not. Ranks are
 * exact, so the choice changes no result. */
enum { MOST_NETWORK_ROWS = 1024 };

/* One thread's memory. */
typedef struct {
    double *block, *columns;
    float *keys;
    rn_radix_scratch radix;
} workspace;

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

static inline void gather_column(const rn_submatrix *const x, const size_t j, double *const to,
                                 const size_t step)
{
    const double *const from = rn_column_of(x, j);
    const int *const rows = x->rows;
    for (size_t i = 0, n = x->n_rows; i < n; i++) {
        const double value = from[rows ? (size_t)rows[i] : i];
        to[i * step] = value < DBL_MAX ? value : DBL_MAX;
    }
}

static inline uint32_t key_at(const float *const keys, const size_t place)
{
    uint32_t bits;
    memcpy(&bits, keys + place * RN_KEY_LANES, sizeof bits);
    return bits;
}

/* Replaces one column of the block by its ranks, given its sorted keys, and gives its ties. */
static double rank_by_keys(const rn_sorter *const sorter, const workspace *const own,
                           const size_t lane, const bool is_unsure)
{
    const float *const keys = own->keys + lane;
    double *const column = own->block + lane, *const alike = own->columns, ties = 0;
    const uint32_t mask = sorter->row_mask;
    const size_t n = sorter->n_rows;
    for (size_t i = 0; !is_unsure && i < n; i++)
        column[(size_t)(key_at(keys, i) & mask) * RN_RANK_BLOCK] = (double)(int32_t)(i + 1);
    for (size_t first = 0, end = 1; is_unsure && first < n; first = end++) {
        const uint32_t key = key_at(keys, first);
        while (end < n && (key_at(keys, end) ^ key) <= mask)
            end++;
        if (end == first + 1) {
            column[(size_t)(key & mask) * RN_RANK_BLOCK] = (double)(int32_t)end;
            continue;
        }
        for (size_t i = first; i < end; i++)
            alike[i - first] = column[(size_t)(key_at(keys, i) & mask) * RN_RANK_BLOCK];
        ties += rn_radix_ranks(alike, end - first, &own->radix);
        for (size_t i = first; i < end; i++)
            column[(size_t)(key_at(keys, i) & mask) * RN_RANK_BLOCK] =
                (double)(int32_t)first + alike[i - first];
    }
    return ties;
}

/* The `sorter` has no rows where the columns are too tall for it. */
static void rank_block(const rn_isa isa, const rn_submatrix *const x, const rn_sorter *const sorter,
                       const rn_ranked_block *const block, const workspace *const own,
                       double *const ties)
{
    const size_t n = x->n_rows;
    if (sorter->n_rows > 0) {
        for (size_t lane = 0; lane < block->n_columns; lane++)
            gather_column(x, block->first_column + lane, own->block + lane, RN_RANK_BLOCK);
        const uint32_t unsure = RN_PICK(isa, rn_sort_keys)(sorter, own->block, own->keys);
        for (size_t lane = 0; lane < block->n_columns; lane++)
            ties[lane] = rank_by_keys(sorter, own, lane, unsure >> lane & 1);
        return;
    }
    for (size_t lane = 0; lane < block->n_columns; lane++) {
        gather_column(x, block->first_column + lane, own->columns + lane * n, 1);
        ties[lane] = rn_radix_ranks(own->columns + lane * n, n, &own->radix);
    }
    for (size_t i = 0; i < n; i++)
        for (size_t lane = 0; lane < RN_RANK_BLOCK; lane++)
            own->block[i * RN_RANK_BLOCK + lane] = own->columns[lane * n + i];
}

static rn_sorter new_sorter(const rn_context *const context, const size_t n_rows)
{
    uint32_t *const exchanges = RN_NEW(context, uint32_t, 2 * list_exchanges(n_rows, NULL));
    uint32_t row_mask = 0;
    while (row_mask + 1 < n_rows)
        row_mask = 2 * row_mask + 1;
    return (rn_sorter){n_rows, list_exchanges(n_rows, exchanges), exchanges, row_mask};
}

void rn_visit_ranks(const rn_context *const context, const rn_submatrix *const x,
                    void (*const visit)(const rn_ranked_block *, void *), void *const data)
{
    const rn_sorter sorter = new_sorter(context, x->n_rows > MOST_NETWORK_ROWS ? 0 : x->n_rows);
    const size_t threads = (size_t)context->threads, block_size = x->n_rows * RN_RANK_BLOCK;
    workspace *const workspaces = RN_NEW(context, workspace, threads);
    for (size_t thread = 0; thread < threads; thread++)
        workspaces[thread] =
            (workspace){RN_NEW(context, double, block_size), RN_NEW(context, double, block_size),
                        RN_NEW(context, float, (sorter.n_rows * RN_KEY_LANES)),
                        rn_new_radix_scratch(context, x->n_rows)};
    const size_t batch =
        (VALUES_BETWEEN_POLLS / (block_size + 1) / threads + 1) * threads * RN_RANK_BLOCK;

    for (size_t start = 0; start < x->n_columns; start += batch) {
        const size_t end = rn_min_size(start + batch, x->n_columns);
        RN_OMP(parallel for num_threads(context->threads) schedule(guided) if ((end - start) * x->n_rows >= LEAST_VALUES_FOR_THREADS))
        for (size_t first = start; first < end; first += RN_RANK_BLOCK) {
            const workspace *const own = workspaces + rn_thread_number();
            double ties[RN_RANK_BLOCK] = {0};
            const rn_ranked_block block = {first, rn_min_size(RN_RANK_BLOCK, end - first),
                                           own->block, ties};
            rank_block(context->isa, x, &sorter, &block, own, ties);
            visit(&block, data);
        }
        context->poll();
    }
}

void rn_store_whole_ranks(const rn_submatrix *const x, const rn_ranked_block *const block,
                          int *const ranks)
{
    const size_t n = x->n_rows;
    for (size_t lane = 0; lane < block->n_columns; lane++) {
        const double *const values = rn_column_of(x, block->first_column + lane);
        int *const column = ranks + (block->first_column + lane) * n;
        for (size_t i = 0; i < n; i++)
            column[i] = isnan(values[x->rows[i]]) ? 0 : (int)block->ranks[i * RN_RANK_BLOCK + lane];
    }
}

typedef struct {
    const rn_submatrix *x;
    int *ranks;
} rank_table;

static void store_block(const rn_ranked_block *const block, void *const data)
{
    const rank_table *const table = data;
    rn_store_whole_ranks(table->x, block, table->ranks);
}

void rn_whole_ranks(const rn_context *const context, const rn_submatrix *const x, int *const ranks)
{
    rn_visit_ranks(context, x, store_block, &(rank_table){x, ranks});
}
