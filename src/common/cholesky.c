#include "common/cholesky.h"

#include <math.h>

#include "common/simd/products.h"
#include "common/simd/rounding.h"
#include "common/simd/sums.h"
#include "common/threads.h"

/* Every matrix here is packed, and a block is RN_PANEL rows of one panel. The blocked algorithms
 * leave nearly all the work to the product kernel. */
enum { BLOCK = RN_PANEL * RN_PANEL, LEAST_SLAB_ROWS = 256, SLAB_VALUES = 1 << 19 };

typedef struct {
    double *values; /* upper triangle, `size` rows */
    size_t n_rows;
    size_t size; /* n_rows, padded to a multiple of RN_PANEL */
    rn_isa isa;
} triangle;

static void multiply_panels(const rn_isa isa, const double *const a, const double *const b,
                            const size_t depth, double *const block)
{
    RN_PICK(isa, rn_products_double)(a, RN_PANEL, b, RN_PANEL, depth, block, RN_PANEL);
}

/* Packs `depth` terms of a Gram matrix's sums, from `start`, for one panel of its columns. */
static void pack_terms(const rn_scaled_matrix *const x, const bool of_rows, const size_t start,
                       const size_t depth, const size_t first, double *const panel)
{
    const size_t width = rn_min_size(RN_PANEL, (of_rows ? x->n_rows : x->n_columns) - first);
    for (size_t k = 0; k < depth; k++)
        for (size_t i = 0; i < width; i++) {
            const size_t row = of_rows ? first + i : start + k;
            const size_t column = of_rows ? start + k : first + i;
            const double value = x->values[column * x->n_rows + row];
            panel[k * RN_PANEL + i] = x->row_scales == NULL
                                          ? value
                                          : value * x->row_scales[row] * x->column_scales[column];
        }
}

/* Adds the sums up, a slab of their terms at a time. Slabs are large, since on a busy machine every
 * meeting of the threads is slow. */
static void add_gram(const rn_context *const context, const triangle *const gram,
                     const rn_scaled_matrix *const x, const bool of_rows)
{
    const size_t n_terms = of_rows ? x->n_columns : x->n_rows;
    const size_t slab_rows =
        rn_min_size(rn_max_size(LEAST_SLAB_ROWS, SLAB_VALUES / (gram->size + 1)), n_terms);
    double *const slab = RN_NEW(context, double, (slab_rows * gram->size));
    for (size_t start = 0; start < n_terms; start += slab_rows) {
        const size_t depth = rn_min_size(slab_rows, n_terms - start);
        RN_OMP(parallel num_threads(context->threads) if (gram->size > (size_t)2 * RN_PANEL))
        {
            RN_OMP(for)
            for (size_t j = 0; j < gram->size; j += RN_PANEL)
                pack_terms(x, of_rows, start, depth, j, slab + j * slab_rows);
            /* The tallest panel first, so that the threads finish together. */
            RN_OMP(for schedule(dynamic) nowait)
            for (size_t done = RN_PANEL; done <= gram->size; done += RN_PANEL) {
                const size_t j = gram->size - done;
                for (size_t i = 0; i <= j; i += RN_PANEL) {
                    double block[BLOCK];
                    multiply_panels(gram->isa, slab + i * slab_rows, slab + j * slab_rows, depth,
                                    block);
                    RN_PICK(gram->isa, rn_add_multiple)
                    (gram->values + rn_packed_at(gram->size, i, j), 1, block, BLOCK);
                }
            }
        }
        context->poll();
    }
}

/* One block of forward substitution in R'X = B, given the rows of `panel` above `row`. Where the
 * panel is R's own, this is instead the Cholesky step that makes its diagonal block. */
static void substitute_block(const triangle *const r, const size_t row, double *const panel)
{
    const double *const r_panel = r->values + row * r->size;
    const double *const diagonal = r_panel + row * RN_PANEL;
    double *const x = panel + row * RN_PANEL;
    double known[BLOCK];
    multiply_panels(r->isa, r_panel, panel, row, known);
    for (size_t k = 0; k < rn_min_size(RN_PANEL, r->n_rows - row); k++) {
        double *const current = x + k * RN_PANEL;
        RN_PICK(r->isa, rn_add_multiple)(current, -1, known + k * RN_PANEL, RN_PANEL);
        for (size_t i = 0; i < k; i++)
            RN_PICK(r->isa, rn_add_multiple)
        (current, -diagonal[i * RN_PANEL + k], x + i * RN_PANEL, RN_PANEL);
        const double scale = 1 / (panel == r_panel ? sqrt(current[k]) : diagonal[k * RN_PANEL + k]);
        for (size_t c = 0; c < RN_PANEL; c++)
            current[c] *= scale;
    }
}

/* Replaces a positive definite A by R, with R'R = A. */
static void factorise(const rn_context *const context, const triangle *const a)
{
    for (size_t row = 0; row < a->size; row += RN_PANEL) {
        substitute_block(a, row, a->values + row * a->size);
        RN_OMP(parallel for num_threads(context->threads) if (a->size > 256))
        for (size_t j = row + RN_PANEL; j < a->size; j += RN_PANEL)
            substitute_block(a, row, a->values + j * a->size);
        context->poll();
    }
}

static triangle new_triangle(const rn_context *const context, const size_t n_rows)
{
    const size_t size = rn_round_up(n_rows, RN_PANEL);
    return (triangle){RN_NEW(context, double, (size * size)), n_rows, size, context->isa};
}

void rn_gram(const rn_context *const context, const rn_scaled_matrix *const x, const bool of_rows,
             double *const out)
{
    const size_t n = of_rows ? x->n_rows : x->n_columns;
    const triangle gram = new_triangle(context, n);
    add_gram(context, &gram, x, of_rows);
    for (size_t j = 0; j < n; j++)
        for (size_t i = 0; i <= j; i++)
            out[j * n + i] = out[i * n + j] = gram.values[rn_packed_at(gram.size, i, j)];
}

static void solve_panel(const triangle *const r, const double *const b, const size_t n_rows,
                        const size_t n_columns, double *const panel, double *const out)
{
    for (size_t k = 0; k < r->size * RN_PANEL; k++)
        panel[k] = 0;
    for (size_t c = 0; c < n_columns; c++)
        for (size_t k = 0; k < n_rows; k++)
            panel[k * RN_PANEL + c] = b[c * n_rows + k];
    for (size_t row = 0; row < r->size; row += RN_PANEL)
        substitute_block(r, row, panel);
    for (size_t c = 0; c < n_columns; c++)
        for (size_t k = 0; k < n_rows; k++)
            out[c * n_rows + k] = panel[k * RN_PANEL + c];
}

static triangle root_of(const rn_context *const context, const double *const a, const size_t size,
                        const double ridge)
{
    const triangle r = new_triangle(context, size);
    for (size_t j = 0; j < size; j++)
        for (size_t i = 0; i <= j; i++)
            r.values[rn_packed_at(r.size, i, j)] = a[j * size + i] + (i == j ? ridge : 0);
    factorise(context, &r);
    return r;
}

void rn_ridge_solve(const rn_context *const context, const double *const a, const size_t size,
                    const double ridge, const double *const b, double *const x)
{
    const triangle r = root_of(context, a, size, ridge);
    solve_panel(&r, b, size, 1, RN_NEW(context, double, (r.size * RN_PANEL)), x);
    for (size_t i = size; i-- > 0;) {
        for (size_t j = i + 1; j < size; j++)
            x[i] -= r.values[rn_packed_at(r.size, i, j)] * x[j];
        x[i] /= r.values[rn_packed_at(r.size, i, i)];
    }
}

void rn_half_solve(const rn_context *const context, const double *const a, const size_t size,
                   const double *const b, const size_t n_columns, double *const out)
{
    const triangle r = root_of(context, a, size, 0);
    const size_t threads = (size_t)context->threads, panel_size = r.size * RN_PANEL;
    double *const panels = RN_NEW(context, double, (threads * panel_size));
    const size_t batch = threads * RN_PANEL * (1 + 20000000 / (r.size * r.size + 1));
    for (size_t start = 0; start < n_columns; start += batch) {
        const size_t end = rn_min_size(start + batch, n_columns);
        RN_OMP(parallel for num_threads(context->threads))
        for (size_t column = start; column < end; column += RN_PANEL)
            solve_panel(&r, b + column * size, size, rn_min_size(RN_PANEL, end - column),
                        panels + (size_t)rn_thread_number() * panel_size, out + column * size);
        context->poll();
    }
}
