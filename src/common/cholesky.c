#include "common/cholesky.h"

#include <math.h>

#include "common/simd/products.h"
#include "common/simd/rounding.h"
#include "common/threads.h"

/* Every matrix here is packed, and a block is RN_PANEL rows of one panel. The blocked algorithms
 * leave nearly all the work to the product kernel. */
enum { BLOCK = RN_PANEL * RN_PANEL, SLAB_ROWS = 256 };

typedef struct {
    double *values; /* upper triangle, `size` rows */
    size_t size;    /* a multiple of RN_PANEL; the padding is a multiple of the identity */
    rn_isa isa;
} triangle;

static void multiply_panels(const rn_isa isa, const double *const a, const double *const b,
                            const size_t depth, double *const block)
{
    RN_PICK(isa, rn_products_double)(a, RN_PANEL, b, RN_PANEL, depth, block, RN_PANEL);
}

/* Adds X'X, where X[k, i] is x[k * row_step + i * column_step], a slab of rows at a time. */
static void add_gram(const rn_context *const context, const triangle *const gram,
                     const double *const x, const size_t n_rows, const size_t row_step,
                     const size_t n_columns, const size_t column_step)
{
    double *const slab = RN_NEW(context, double, SLAB_ROWS * gram->size);
    for (size_t start = 0; start < n_rows; start += SLAB_ROWS) {
        const size_t depth = rn_min_size(SLAB_ROWS, n_rows - start);
        for (size_t i = 0; i < n_columns; i++)
            for (size_t k = 0; k < depth; k++)
                slab[rn_packed_at(SLAB_ROWS, k, i)] = x[(start + k) * row_step + i * column_step];
        RN_OMP(parallel for schedule(dynamic) num_threads(context->threads) if (gram->size > 256))
        for (size_t j = 0; j < gram->size; j += RN_PANEL)
            for (size_t i = 0; i <= j; i += RN_PANEL) {
                double block[BLOCK];
                double *const sum = gram->values + rn_packed_at(gram->size, i, j);
                multiply_panels(gram->isa, slab + i * SLAB_ROWS, slab + j * SLAB_ROWS, depth,
                                block);
                for (size_t k = 0; k < BLOCK; k++)
                    sum[k] += block[k];
            }
        context->poll();
    }
}

static void subtract_row(double *restrict const from, const double factor,
                         const double *restrict const row)
{
    for (size_t c = 0; c < RN_PANEL; c++)
        from[c] -= factor * row[c];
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
    for (size_t k = 0; k < RN_PANEL; k++) {
        double *const current = x + k * RN_PANEL;
        subtract_row(current, 1, known + k * RN_PANEL);
        for (size_t i = 0; i < k; i++)
            subtract_row(current, diagonal[i * RN_PANEL + k], x + i * RN_PANEL);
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
    return (triangle){RN_NEW(context, double, (size * size)), size, context->isa};
}

void rn_gram(const rn_context *const context, const double *const x, const size_t n_rows,
             const size_t n_columns, const bool of_rows, double *const out)
{
    const size_t n = of_rows ? n_rows : n_columns;
    const triangle gram = new_triangle(context, n);
    if (of_rows)
        add_gram(context, &gram, x, n_columns, n_rows, n_rows, 1);
    else
        add_gram(context, &gram, x, n_rows, 1, n_columns, n_rows);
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
    for (size_t j = 0; j < r.size; j++)
        for (size_t i = 0; i <= j; i++)
            r.values[rn_packed_at(r.size, i, j)] =
                j < size ? a[j * size + i] + (i == j ? ridge : 0) : i == j;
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
