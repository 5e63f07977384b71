#include "network/cells.h"

#include <string.h>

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

static size_t first_entry_from(const rn_cells *const x, entries range, const size_t cell)
{
    while (range.from < range.to) {
        const size_t middle = range.from + (range.to - range.from) / 2;
        if ((size_t)x->rows[middle] < cell)
            range.from = middle + 1;
        else
            range.to = middle;
    }
    return range.from;
}

static entries block_entries(const rn_cells *const x, const size_t gene, const size_t first_cell)
{
    entries range = all_entries(x, gene);
    range.from = first_entry_from(x, range, first_cell);
    range.to = first_entry_from(x, range, first_cell + BLOCK_CELLS);
    return range;
}

static void sum_gene(const rn_cells *const x, const size_t gene, const double *const basis,
                     const size_t n_basis, double *const out)
{
    const entries range = all_entries(x, gene);
    for (size_t b = 0; b < n_basis; b++) {
        double sum = 0;
        for (size_t k = range.from; k < range.to; k++)
            sum += x->values[k] * basis[b * x->n_cells + (size_t)x->rows[k]];
        out[b] = sum;
    }
    double squares = 0, fourths = 0;
    for (size_t k = range.from; k < range.to; k++) {
        const double square = x->values[k] * x->values[k];
        squares += square;
        fourths += square * square;
    }
    out[n_basis] = squares;
    out[n_basis + 1] = fourths;
}

void rn_cell_sums(const rn_context *const context, const rn_cells *const x,
                  const double *const basis, const size_t n_basis, double *const out)
{
    for (size_t start = 0; start < x->n_genes; start += GENES_PER_BATCH) {
        const size_t end = rn_min_size(start + GENES_PER_BATCH, x->n_genes);
        RN_OMP(parallel for schedule(dynamic, GENES_PER_TASK) num_threads(context->threads))
        for (size_t gene = start; gene < end; gene++)
            sum_gene(x, gene, basis, n_basis, out + gene * (n_basis + 2));
        context->poll();
    }
}

/* The first genes' values in a block of cells, cell by cell. */
typedef struct {
    size_t *starts; /* BLOCK_CELLS + 2 */
    int *genes;
    double *values;
} cell_block;

static void turn_block(const rn_cells *const x, const size_t n_first, const size_t first_cell,
                       const cell_block *const block)
{
    memset(block->starts, 0, (BLOCK_CELLS + 2) * sizeof *block->starts);
    for (size_t gene = 0; gene < n_first; gene++) {
        const entries range = block_entries(x, gene, first_cell);
        for (size_t k = range.from; k < range.to; k++)
            block->starts[(size_t)x->rows[k] - first_cell + 2]++;
    }
    for (size_t cell = 2; cell < BLOCK_CELLS + 2; cell++)
        block->starts[cell] += block->starts[cell - 1];
    /* Filling moves each start from the place after its own to its own. */
    for (size_t gene = 0; gene < n_first; gene++) {
        const entries range = block_entries(x, gene, first_cell);
        for (size_t k = range.from; k < range.to; k++) {
            const size_t place = block->starts[(size_t)x->rows[k] - first_cell + 1]++;
            block->genes[place] = (int)gene;
            block->values[place] = x->values[k];
        }
    }
}

static void add_block_products(const rn_cells *const x, const size_t gene, const size_t first_cell,
                               const cell_block *const block, double *restrict const sums)
{
    const entries range = block_entries(x, gene, first_cell);
    const int *restrict const genes = block->genes;
    const double *restrict const values = block->values;
    for (size_t k = range.from; k < range.to; k++) {
        const size_t cell = (size_t)x->rows[k] - first_cell, end = block->starts[cell + 1];
        const double value = x->values[k];
        size_t e = block->starts[cell];
        for (; e + 4 <= end; e += 4) {
            sums[genes[e]] += value * values[e];
            sums[genes[e + 1]] += value * values[e + 1];
            sums[genes[e + 2]] += value * values[e + 2];
            sums[genes[e + 3]] += value * values[e + 3];
        }
        for (; e < end; e++)
            sums[genes[e]] += value * values[e];
    }
}

void rn_cell_products(const rn_context *const context, const rn_cells *const x,
                      const size_t n_first, double *const out)
{
    size_t room = 0;
    for (size_t gene = 0; gene < n_first; gene++) {
        const entries range = all_entries(x, gene);
        room += rn_min_size(range.to - range.from, BLOCK_CELLS);
    }
    const cell_block block = {RN_NEW(context, size_t, BLOCK_CELLS + 2), RN_NEW(context, int, room),
                              RN_NEW(context, double, room)};
    for (size_t first_cell = 0; first_cell < x->n_cells; first_cell += BLOCK_CELLS) {
        turn_block(x, n_first, first_cell, &block);
        RN_OMP(parallel for schedule(dynamic, GENES_PER_TASK) num_threads(context->threads))
        for (size_t gene = 0; gene < x->n_genes; gene++) {
            if (first_cell == 0)
                memset(out + gene * n_first, 0, n_first * sizeof *out);
            add_block_products(x, gene, first_cell, &block, out + gene * n_first);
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
