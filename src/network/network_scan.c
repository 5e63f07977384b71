#include "network/network_scan.h"

#include <math.h>

#include "common/simd/products.h"
#include "common/simd/rounding.h"
#include "common/threads.h"

enum { TILE_AREA = RN_TILE * RN_TILE, N_OVERLAPS = 3 };

typedef struct {
    rn_isa isa;
    const rn_factors *factors;
    const rn_strip *strip;
    float *buffers; /* buffer_size for each thread */
    size_t buffer_size;
} scan;

/* Takes the columns of one tile from top to bottom, so that no result depends on the threads. */
typedef void column_visitor(const scan *job, size_t column, void *data);

static void visit_columns(const rn_context *const context, const rn_factors *const factors,
                          const rn_strip *const strip, const size_t n_buffered_tiles,
                          column_visitor *const visit, void *const data)
{
    const size_t threads = (size_t)context->threads, buffer_size = n_buffered_tiles * TILE_AREA;
    const scan job = {context->isa, factors, strip, RN_NEW(context, float, (threads * buffer_size)),
                      buffer_size};
    const size_t batch = threads * RN_TILE * (1 + 30000000 / (strip->n_rows * factors->depth + 1));
    for (size_t start = strip->from; start < strip->to; start += batch) {
        const size_t end = rn_min_size(start + batch, strip->to);
        RN_OMP(parallel for schedule(dynamic) num_threads(context->threads))
        for (size_t column = start; column < end; column += RN_TILE)
            visit(&job, column, data);
        context->poll();
    }
}

static rn_tile place_tile(const scan *const job, const size_t buffer, const size_t row,
                          const size_t column)
{
    float *const buffers = job->buffers + (size_t)rn_thread_number() * job->buffer_size;
    return (rn_tile){buffers + buffer * TILE_AREA, row,
                     rn_min_size(RN_TILE, job->strip->n_rows - row), column,
                     rn_min_size(RN_TILE, job->strip->to - column)};
}

/* A few columns at a time, so that both the reads and the writes run along lines of the cache. */
static void copy_tile(const rn_factors *const f, const rn_tile *const tile)
{
    enum { GROUP = 16 };
    for (size_t start = 0; start < tile->n_columns; start += GROUP) {
        const size_t column = tile->column + start, n = rn_min_size(GROUP, tile->n_columns - start);
        for (size_t i = 0; i < tile->n_rows; i++) {
            const double *const from = f->formed + column * f->depth + tile->row + i;
            const double weight = f->row_weights[tile->row + i];
            float *const to = tile->values + i * RN_TILE + start;
            for (size_t j = 0; j < n; j++)
                to[j] = (float)(from[j * f->depth] * f->column_weights[column + j] * weight);
        }
    }
}

static rn_tile form_tile(const scan *const job, const rn_factors *const factors,
                         const size_t buffer, const size_t row, const size_t column)
{
    const rn_tile tile = place_tile(job, buffer, row, column);
    if (factors->left) {
        RN_PICK(job->isa, rn_products_float)
        (factors->left + row * factors->depth, rn_round_up(tile.n_rows, RN_PANEL),
         factors->right + column * factors->depth, rn_round_up(tile.n_columns, RN_PANEL),
         factors->depth, tile.values, RN_TILE);
    } else {
        copy_tile(factors, &tile);
    }
    for (size_t j = 0; j < tile.n_columns; j++) {
        const size_t own = (size_t)job->strip->own_rows[column + j];
        if (own >= row && own < row + tile.n_rows)
            tile.values[(own - row) * RN_TILE + j] = 0;
    }
    return tile;
}

typedef struct {
    double *column_sums;
    float *row_sums; /* n_rows for each tile of columns */
} squares;

static void sum_squares(const scan *const job, const size_t column, void *const data)
{
    const squares *const out = data;
    const size_t n_rows = job->strip->n_rows, offset = column - job->strip->from;
    double *const sums = out->column_sums + offset;
    for (size_t row = 0; row < n_rows; row += RN_TILE) {
        const rn_tile tile = form_tile(job, job->factors, row / RN_TILE, row, column);
        RN_PICK(job->isa, rn_add_column_squares)(&tile, sums);
    }
    float inverses[RN_TILE] = {0};
    for (size_t j = 0; j < rn_min_size(RN_TILE, job->strip->to - column); j++)
        inverses[j] = sums[j] > 1e-20 ? (float)(1 / sums[j]) : 0;
    for (size_t row = 0; row < n_rows; row += RN_TILE) {
        const rn_tile tile = place_tile(job, row / RN_TILE, row, column);
        float *const row_sums = out->row_sums + offset / RN_TILE * n_rows + row;
        RN_PICK(job->isa, rn_weigh_row_squares)(&tile, inverses, row_sums);
    }
}

void rn_scan_squares(const rn_context *const context, const rn_factors *const factors,
                     const rn_strip *const strip, double *const column_sums, double *const row_sums)
{
    const size_t n_rows = strip->n_rows;
    const size_t n_across = rn_round_up(strip->to - strip->from, RN_TILE) / RN_TILE;
    squares out = {column_sums, RN_NEW(context, float, (n_across * n_rows))};
    visit_columns(context, factors, strip, rn_round_up(n_rows, RN_TILE) / RN_TILE, sum_squares,
                  &out);
    for (size_t tile = 0; tile < n_across; tile++)
        for (size_t row = 0; row < n_rows; row++)
            row_sums[row] += (double)out.row_sums[tile * n_rows + row];
}

typedef struct {
    const rn_strongest *out;
    float *strengths; /* of the rows in each slot */
    uint16_t *places; /* TILE_AREA for each thread */
} contest;

/* Rows arrive in order, so a tie goes to the earlier one. */
static void offer_to_column(const contest *const c, const size_t start, const size_t row,
                            const float value, const float strength)
{
    size_t slot = start + c->out->n_slots - 1;
    if (strength <= c->strengths[slot])
        return;
    for (; slot > start && strength > c->strengths[slot - 1]; slot--) {
        c->strengths[slot] = c->strengths[slot - 1];
        c->out->rows[slot] = c->out->rows[slot - 1];
        c->out->values[slot] = c->out->values[slot - 1];
    }
    c->strengths[slot] = strength;
    c->out->rows[slot] = (int)row;
    c->out->values[slot] = (double)value;
}

static void offer_tile(const scan *const job, const contest *const c, const rn_tile *const tile)
{
    const size_t n_slots = c->out->n_slots, offset = tile->column - job->strip->from;
    rn_best_pairs *const pairs = c->out->pairs ? c->out->pairs + rn_thread_number() : NULL;
    uint16_t *const places = c->places + (size_t)rn_thread_number() * TILE_AREA;
    float floors[RN_TILE] = {0};
    for (size_t j = 0; j < tile->n_columns; j++) {
        const float last = c->strengths[(offset + j + 1) * n_slots - 1];
        floors[j] = pairs && pairs->floor < (double)last ? (float)pairs->floor : last;
    }
    const size_t count =
        RN_PICK(job->isa, rn_find_strong_pairs)(tile, c->out->negative, floors, places);
    for (size_t k = 0; k < count; k++) {
        const size_t row = tile->row + places[k] / RN_TILE, j = places[k] % RN_TILE;
        const float value = tile->values[places[k]];
        const float strength = value < 0 ? -c->out->negative * value : value;
        if (row == (size_t)job->strip->own_rows[tile->column + j])
            continue;
        offer_to_column(c, (offset + j) * n_slots, row, value, strength);
        if (pairs)
            rn_offer_pair(pairs, (rn_pair){(double)strength, (double)value, (int32_t)row,
                                           (int32_t)(tile->column + j)});
    }
}

static void find_strongest(const scan *const job, const size_t column, void *const data)
{
    for (size_t row = 0; row < job->strip->n_rows; row += RN_TILE) {
        const rn_tile tile = form_tile(job, job->factors, 0, row, column);
        offer_tile(job, data, &tile);
    }
}

void rn_scan_strongest(const rn_context *const context, const rn_factors *const factors,
                       const rn_strip *const strip, const rn_strongest *const out)
{
    const size_t n_slots = (strip->to - strip->from) * out->n_slots;
    contest c = {out, RN_NEW(context, float, n_slots),
                 RN_NEW(context, uint16_t, (size_t)context->threads * TILE_AREA)};
    for (size_t slot = 0; slot < n_slots; slot++) {
        c.strengths[slot] = -1;
        out->rows[slot] = -1;
        out->values[slot] = 0;
    }
    visit_columns(context, factors, strip, 1, find_strongest, &c);
}

typedef struct {
    const rn_association *test;
    uint64_t *counts; /* RN_CORRELATION_BINS for each thread */
} census;

static void count_tile(const census *const c, const rn_tile *const sizes, const float scale)
{
    uint64_t *const counts = c->counts + (size_t)rn_thread_number() * RN_CORRELATION_BINS;
    for (size_t i = 0; i < sizes->n_rows; i++) {
        const size_t row = sizes->row + i;
        const size_t first = row + 1 > sizes->column ? row + 1 - sizes->column : 0;
        const float *const size = sizes->values + i * RN_TILE;
        for (size_t j = first; j < sizes->n_columns; j++)
            counts[rn_min_size((size_t)(int)(size[j] * scale), RN_CORRELATION_BINS - 1)]++;
    }
}

static void count_sizes(const scan *const job, const size_t column, void *const data)
{
    const rn_association *const test = ((const census *)data)->test;
    for (size_t row = 0; row < rn_min_size(job->strip->n_rows, column + RN_TILE); row += RN_TILE) {
        const rn_tile sizes = place_tile(job, 0, row, column);
        for (size_t k = 0; k < TILE_AREA; k++)
            sizes.values[k] = 1;
        const rn_tile levels = form_tile(job, test->levels, 1, row, column);
        RN_PICK(job->isa, rn_limit_by_skews)(&levels, test->skews, sizes.values);
        if (test->scores) {
            const rn_tile scores = form_tile(job, test->scores, 1, row, column);
            RN_PICK(job->isa, rn_limit_by_ties)(&scores, test->tie_correction, sizes.values);
        }
        if (!test->independence) {
            count_tile(data, &sizes,
                       (float)(RN_CORRELATION_BINS * (1 - test->small_sample / test->df)));
            continue;
        }
        for (size_t m = 0; test->overlap && m < N_OVERLAPS; m++)
            form_tile(job, test->overlap + m, 1 + m, row, column);
        const rn_pair_freedom freedom = {
            test->independence,     test->overlap ? sizes.values + TILE_AREA : NULL,
            (float)test->n_samples, (float)test->n_terms,
            (float)test->df,        (float)test->small_sample};
        RN_PICK(job->isa, rn_to_common_df)(&sizes, &freedom);
        count_tile(data, &sizes, RN_CORRELATION_BINS);
    }
}

void rn_scan_association(const rn_context *const context, const rn_association *const test,
                         const rn_strip *const strip, double *const counts)
{
    const size_t n_counts = (size_t)context->threads * RN_CORRELATION_BINS;
    census c = {test, RN_NEW(context, uint64_t, n_counts)};
    visit_columns(context, test->levels, strip, 1 + N_OVERLAPS, count_sizes, &c);
    for (size_t bin = 0; bin < RN_CORRELATION_BINS; bin++) {
        counts[bin] = 0;
        for (size_t k = bin; k < n_counts; k += RN_CORRELATION_BINS)
            counts[bin] += (double)c.counts[k];
    }
}
