#include "network/network_scan.h"

#include <math.h>

#include "common/simd/products.h"
#include "common/simd/rounding.h"
#include "common/threads.h"

enum { TILE_AREA = RN_TILE * RN_TILE };

typedef struct {
    rn_isa isa;
    size_t from;
    const float *weights;
    double *sums;
    int *rows;
    double *values;
    float *strengths; /* of the shortlisted rows */
    rn_best_pairs *keepers;
    uint16_t *places; /* TILE_AREA for each thread */
    uint64_t *counts; /* RN_CORRELATION_BINS for each thread */
} scan;

typedef void tile_visitor(const rn_tile *tile, const scan *job);

static void form_tile(const rn_isa isa, const rn_strip *const strip, const rn_tile *const tile,
                      float *const values)
{
    RN_PICK(isa, rn_products_float)
    (strip->packed + tile->row * strip->depth, rn_round_up(tile->n_rows, RN_PANEL),
     strip->packed + tile->column * strip->depth, rn_round_up(tile->n_columns, RN_PANEL),
     strip->depth, values, RN_TILE);
    const size_t end = rn_min_size(tile->row + tile->n_rows, tile->column + tile->n_columns);
    for (size_t gene = rn_max_size(tile->row, tile->column); gene < end; gene++)
        values[(gene - tile->row) * RN_TILE + gene - tile->column] = 0;
}

/* One thread takes all the tiles of a column, from the top, so sums and shortlists do not depend
 * on the threads. `upper` skips the tiles below the diagonal. */
static void visit_tiles(const rn_context *const context, const rn_strip *const strip,
                        const bool upper, tile_visitor *const visit, const scan *const job)
{
    float *const buffers = RN_NEW(context, float, ((size_t)context->threads * TILE_AREA));
    const size_t batch =
        (size_t)context->threads * RN_TILE * (1 + 30000000 / (strip->n_rows * strip->depth + 1));
    for (size_t start = strip->from; start < strip->to; start += batch) {
        const size_t end = rn_min_size(start + batch, strip->to);
        RN_OMP(parallel for schedule(dynamic) num_threads(context->threads))
        for (size_t column = start; column < end; column += RN_TILE) {
            float *const values = buffers + (size_t)rn_thread_number() * TILE_AREA;
            const size_t n_columns = rn_min_size(RN_TILE, end - column);
            const size_t n_rows = rn_min_size(strip->n_rows, upper ? column + n_columns : SIZE_MAX);
            for (size_t row = 0; row < n_rows; row += RN_TILE) {
                const rn_tile tile = {values, row, rn_min_size(RN_TILE, n_rows - row), column,
                                      n_columns};
                form_tile(context->isa, strip, &tile, values);
                visit(&tile, job);
            }
        }
        context->poll();
    }
}

static void add_fourth_powers(const rn_tile *const tile, const scan *const job)
{
    RN_PICK(job->isa, rn_add_fourth_powers)(tile, job->sums + (tile->column - job->from));
}

void rn_scan_fourth_powers(const rn_context *const context, const rn_strip *const strip,
                           double *const sums)
{
    const scan job = {.isa = context->isa, .from = strip->from, .sums = sums};
    visit_tiles(context, strip, false, add_fourth_powers, &job);
}

/* Rows arrive in order, so a tie goes to the earlier one. */
static void offer_to_shortlist(const scan *const job, const size_t row, const size_t column,
                               const float value)
{
    const size_t start = (column - job->from) * RN_SHORTLIST;
    const float strength = value * value * job->weights[row];
    size_t place = start + RN_SHORTLIST - 1;
    if (strength <= job->strengths[place])
        return;
    for (; place > start && strength > job->strengths[place - 1]; place--) {
        job->strengths[place] = job->strengths[place - 1];
        job->rows[place] = job->rows[place - 1];
        job->values[place] = job->values[place - 1];
    }
    job->strengths[place] = strength;
    job->rows[place] = (int)row;
    job->values[place] = (double)value;
}

static void keep_strong_pairs(const rn_tile *const tile, const scan *const job)
{
    rn_best_pairs *const keeper = job->keepers + rn_thread_number();
    uint16_t *const places = job->places + (size_t)rn_thread_number() * TILE_AREA;
    const float pair_floor =
        tile->row < tile->column + tile->n_columns ? (float)keeper->floor : INFINITY;
    float floors[RN_TILE] = {0};
    for (size_t j = 0; j < tile->n_columns; j++) {
        const float last = job->strengths[(tile->column + j - job->from + 1) * RN_SHORTLIST - 1];
        floors[j] = last < pair_floor ? last : pair_floor;
    }
    const size_t count =
        RN_PICK(job->isa, rn_find_strong_pairs)(tile, job->weights, floors, places);
    for (size_t k = 0; k < count; k++) {
        const size_t row = tile->row + places[k] / RN_TILE;
        const size_t column = tile->column + places[k] % RN_TILE;
        const float value = tile->values[places[k]];
        if (row != column)
            offer_to_shortlist(job, row, column, value);
        if (row < column) {
            const float weight =
                job->weights[job->weights[row] > job->weights[column] ? row : column];
            rn_offer_pair(keeper, (rn_pair){(double)(value * value * weight), (double)value,
                                            (int32_t)row, (int32_t)column});
        }
    }
}

void rn_scan_shortlists(const rn_context *const context, const rn_strip *const strip,
                        const float *const weights, int *const rows, double *const values,
                        rn_best_pairs *const keepers)
{
    const size_t n_slots = (strip->to - strip->from) * RN_SHORTLIST;
    const scan job = {.isa = context->isa,
                      .from = strip->from,
                      .weights = weights,
                      .rows = rows,
                      .values = values,
                      .strengths = RN_NEW(context, float, n_slots),
                      .keepers = keepers,
                      .places = RN_NEW(context, uint16_t, (size_t)context->threads * TILE_AREA)};
    for (size_t slot = 0; slot < n_slots; slot++) {
        job.strengths[slot] = -1;
        rows[slot] = -1;
        values[slot] = 0;
    }
    visit_tiles(context, strip, false, keep_strong_pairs, &job);
}

static void count_correlations(const rn_tile *const tile, const scan *const job)
{
    uint64_t *const counts = job->counts + (size_t)rn_thread_number() * RN_CORRELATION_BINS;
    RN_PICK(job->isa, rn_count_correlations)(tile, job->weights, counts);
}

void rn_scan_correlations(const rn_context *const context, const rn_strip *const strip,
                          const float *const weights, double *const counts)
{
    const size_t n_counts = (size_t)context->threads * RN_CORRELATION_BINS;
    const scan job = {
        .isa = context->isa, .weights = weights, .counts = RN_NEW(context, uint64_t, n_counts)};
    visit_tiles(context, strip, true, count_correlations, &job);
    for (size_t bin = 0; bin < RN_CORRELATION_BINS; bin++) {
        counts[bin] = 0;
        for (size_t k = bin; k < n_counts; k += RN_CORRELATION_BINS)
            counts[bin] += (double)job.counts[k];
    }
}
