#include "network/cells.h"

#include <string.h>

#include "common/compressed.h"
#include "common/simd/rounding.h"
#include "common/threads.h"

/* What is read at random for this many cells stays in the processor's cache. */
enum { BLOCK_CELLS = 4096, GENES_PER_TASK = 32, GENES_PER_BATCH = 4096 };

typedef struct {
    size_t from, to;
} entries;

static entries all_entries(const rn_cells *const x, const size_t gene)
{
    return (entries){(size_t)x->starts[x->columns[gene]], (size_t)x->starts[x->columns[gene] + 1]};
}

static entries block_entries(const rn_cells *const x, const size_t gene, const size_t first_cell)
{
    entries range = all_entries(x, gene);
    range.from = rn_first_from(x->rows, range.from, range.to, first_cell);
    range.to = rn_first_from(x->rows, range.from, range.to, first_cell + BLOCK_CELLS);
    return range;
}

static void sum_gene(const rn_cells *const x, const size_t gene, const rn_cell_terms *const terms,
                     const size_t power, double *const out)
{
    const entries range = all_entries(x, gene);
    memset(out, 0, terms->n_terms * sizeof *out);
    for (size_t k = range.from; k < range.to; k++) {
        double value = 1;
        for (size_t times = 0; times < power; times++)
            value *= x->values[k];
        const size_t first = (size_t)x->rows[k] * terms->per_cell;
        for (size_t slot = first; slot < first + terms->per_cell; slot++)
            out[terms->terms[slot]] += value * terms->weights[slot];
    }
}

void rn_cell_sums(const rn_context *const context, const rn_cells *const x,
                  const rn_cell_terms *const terms, const size_t power, double *const out)
{
    for (size_t start = 0; start < x->n_genes; start += GENES_PER_BATCH) {
        const size_t end = rn_min_size(start + GENES_PER_BATCH, x->n_genes);
        RN_OMP(parallel for schedule(dynamic, GENES_PER_TASK) num_threads(context->threads))
        for (size_t gene = start; gene < end; gene++)
            sum_gene(x, gene, terms, power, out + gene * terms->n_terms);
        context->poll();
    }
}

/* The first genes' values in a block of cells, cell by cell. Each cell has whole runs, filled with
 * zeros for genes past the last, so that the inner loop has a fixed length. */
enum { RUN = 8, CELLS_AHEAD = 2, RUNS_AHEAD = 7 };

typedef struct {
    float values[RUN];
    uint16_t genes[RUN];
} run;

typedef struct {
    uint32_t starts[BLOCK_CELLS + 1], filled[BLOCK_CELLS];
    run *runs;
} cell_block;

static void turn_block(const rn_cells *const x, const size_t n_first, const size_t first_cell,
                       cell_block *const block)
{
    memset(block->filled, 0, sizeof block->filled);
    for (size_t gene = 0; gene < n_first; gene++) {
        const entries range = block_entries(x, gene, first_cell);
        for (size_t k = range.from; k < range.to; k++)
            block->filled[(size_t)x->rows[k] - first_cell]++;
    }
    for (size_t cell = 0; cell < BLOCK_CELLS; cell++) {
        const uint32_t end = block->starts[cell] + (block->filled[cell] + RUN - 1) / RUN;
        for (size_t e = 0; block->filled[cell] > 0 && e < RUN; e++) {
            block->runs[end - 1].genes[e] = (uint16_t)(n_first + e);
            block->runs[end - 1].values[e] = 0;
        }
        block->starts[cell + 1] = end;
        block->filled[cell] = 0;
    }
    for (size_t gene = 0; gene < n_first; gene++) {
        const entries range = block_entries(x, gene, first_cell);
        for (size_t k = range.from; k < range.to; k++) {
            const size_t cell = (size_t)x->rows[k] - first_cell, place = block->filled[cell]++;
            run *const to = block->runs + block->starts[cell] + place / RUN;
            to->genes[place % RUN] = (uint16_t)gene;
            to->values[place % RUN] = (float)x->values[k];
        }
    }
}

static void add_run(const run *restrict const r, const float factor, float *restrict const sums)
{
    float terms[RUN];
    for (size_t e = 0; e < RUN; e++)
        terms[e] = factor * r->values[e];
    _Pragma("GCC unroll 8") for (size_t e = 0; e < RUN; e++) sums[r->genes[e]] += terms[e];
}

/* A block's sums are short enough for single precision. */
static void sum_block_products(const rn_cells *const x, const size_t gene, const size_t first_cell,
                               const cell_block *const block, float *const sums)
{
    const entries range = block_entries(x, gene, first_cell);
    for (size_t k = range.from; k < range.to; k++) {
        const size_t ahead = (size_t)x->rows[rn_min_size(k + CELLS_AHEAD, range.to - 1)];
        for (size_t r = 0; r < RUNS_AHEAD; r++)
            __builtin_prefetch(block->runs + block->starts[ahead - first_cell] + r);
        const size_t cell = (size_t)x->rows[k] - first_cell;
        for (size_t r = block->starts[cell]; r < block->starts[cell + 1]; r++)
            add_run(block->runs + r, (float)x->values[k], sums);
    }
}

void rn_add_cell_products(const rn_context *const context, const rn_cells *const x,
                          const size_t n_first, double *const out)
{
    size_t room = 0;
    for (size_t gene = 0; gene < n_first; gene++) {
        const entries range = all_entries(x, gene);
        room += rn_min_size(range.to - range.from, BLOCK_CELLS);
    }
    cell_block *const block = RN_NEW(context, cell_block, 1);
    block->runs = RN_NEW(context, run, room / RUN + BLOCK_CELLS + RUNS_AHEAD);
    const size_t stride = rn_round_up(n_first + RUN, 32);
    float *const buffers = RN_NEW(context, float, ((size_t)context->threads * stride));
    for (size_t first_cell = 0; first_cell < x->n_cells; first_cell += BLOCK_CELLS) {
        turn_block(x, n_first, first_cell, block);
        RN_OMP(parallel for schedule(dynamic, GENES_PER_TASK) num_threads(context->threads))
        for (size_t gene = 0; gene < x->n_genes; gene++) {
            float *const sums = buffers + (size_t)rn_thread_number() * stride;
            double *const total = out + gene * n_first;
            memset(sums, 0, stride * sizeof *sums);
            sum_block_products(x, gene, first_cell, block, sums);
            for (size_t i = 0; i < n_first; i++)
                total[i] += (double)sums[i];
        }
        context->poll();
    }
}

static void project_block(const rn_isa isa, const rn_cells *const x, const size_t first_cell,
                          const float *const by_gene, float *const by_cell)
{
    for (size_t gene = 0; gene < x->n_genes; gene++) {
        const entries range = block_entries(x, gene, first_cell);
        RN_PICK(isa, rn_scatter_row)
        (x->rows + range.from, x->values + range.from, range.to - range.from,
         by_gene + gene * RN_COMPONENTS, by_cell);
    }
}

void rn_cell_power(const rn_context *const context, const rn_cells *const x, const double *const v,
                   double *const out)
{
    const size_t n_values = x->n_genes * RN_COMPONENTS;
    float *const by_gene = RN_NEW(context, float, n_values);
    float *const by_cell = RN_NEW(context, float, (x->n_cells * RN_COMPONENTS));
    for (size_t k = 0; k < n_values; k++)
        by_gene[k] = (float)v[k];
    RN_OMP(parallel for schedule(dynamic) num_threads(context->threads))
    for (size_t first_cell = 0; first_cell < x->n_cells; first_cell += BLOCK_CELLS)
        project_block(context->isa, x, first_cell, by_gene, by_cell);
    context->poll();
    RN_OMP(parallel for schedule(dynamic, GENES_PER_TASK) num_threads(context->threads))
    for (size_t gene = 0; gene < x->n_genes; gene++) {
        const entries range = all_entries(x, gene);
        RN_PICK(context->isa, rn_gather_rows)
        (x->rows + range.from, x->values + range.from, range.to - range.from, by_cell,
         by_gene + gene * RN_COMPONENTS);
    }
    for (size_t k = 0; k < n_values; k++)
        out[k] = (double)by_gene[k];
}
