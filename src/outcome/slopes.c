#include "outcome/slopes.h"

#include <math.h>
#include <string.h>

#include "common/basis.h"
#include "common/simd/limits.h"
#include "common/simd/rounding.h"
#include "common/simd/sums.h"
#include "common/threads.h"

enum { WORK_BETWEEN_POLLS = 1 << 22, LEAST_VALUES_FOR_THREADS = 1 << 15 };

/* Spans the terms, and is zero in the rows of gaps. */
typedef struct {
    rn_basis basis;
    double last_length; /* of the last term beyond the others, or 0 if it adds nothing */
} term_basis;

/* `x` is a column whose gaps are left out, or NULL. */
static term_basis make_basis(const rn_isa isa, const rn_slope_design *const design,
                             const double *const x, double *const memory)
{
    const size_t n = design->n_rows;
    term_basis q = {{isa, memory, n, 0}, 0};
    for (size_t k = 0; k < design->n_terms; k++) {
        double *const v = memory + q.basis.rank * n;
        for (size_t i = 0; i < n; i++)
            v[i] = x != NULL && isnan(x[i]) ? 0 : design->terms[k * n + i];
        q.last_length = rn_extend_basis(&q.basis);
    }
    return q;
}

/* `sums` has room for three numbers a row. */
static void add_robust(const rn_slope_design *const design, const double *const x,
                       const rn_basis *const q, const double *const residual, double *const sums,
                       const size_t j, const rn_slopes *const out)
{
    const size_t n = design->n_rows;
    const double *const last = q->columns + (q->rank - 1) * n;
    memset(sums, 0, 3 * n * sizeof *sums);
    for (size_t i = 0; i < n; i++) {
        double *const own = sums + 3 * (size_t)design->subject[i];
        own[0] += !isnan(x[i]);
        own[1] += last[i] * residual[i];
        own[2] += last[i] * last[i];
    }
    double count = 0, variance = 0;
    for (const double *own = sums; own < sums + 3 * n; own += 3) {
        count += own[0] > 0;
        variance += own[1] * own[1] / fmax(1 - own[2], 1e-9);
    }
    out->n_subjects[j] = count;
    out->robust[j] = count > 1 ? variance * count / (count - 1) * out->unscaled[j] : NAN;
}

static void fit_column(const rn_slope_design *const design, const term_basis *const whole,
                       const double *const x, double *const memory, const size_t j,
                       const rn_slopes *const out)
{
    const size_t n = design->n_rows;
    double *const residual = memory, *const sums = memory + n;
    const rn_isa isa = whole->basis.isa;
    rn_limits limits;
    RN_PICK(isa, rn_find_limits)(x, n, &limits);
    const size_t n_measured = n - limits.n_missing;
    memcpy(residual, x, n * sizeof *x);
    for (size_t i = 0; n_measured < n && i < n; i++)
        residual[i] = isnan(x[i]) ? 0 : x[i];
    const term_basis q = n_measured == n ? *whole : make_basis(isa, design, x, memory + 4 * n);
    out->df[j] = (double)n_measured - (double)q.basis.rank;
    out->slope[j] = out->unscaled[j] = out->squares[j] = out->robust[j] = out->n_subjects[j] = NAN;
    if (q.last_length == 0)
        return;
    /* What is left of a constant is rounding error. */
    const double least = 1e-24 * RN_PICK(isa, rn_dot)(residual, residual, n);
    const double product = rn_remove_basis(&q.basis, residual);
    const double squares = RN_PICK(isa, rn_dot)(residual, residual, n);
    out->slope[j] = product * product > least ? product / q.last_length : 0;
    out->unscaled[j] = 1 / (q.last_length * q.last_length);
    out->squares[j] = squares > least ? squares : 0;
    if (design->subject != NULL)
        add_robust(design, x, &q.basis, residual, sums, j, out);
}

void rn_fit_slopes(const rn_context *const context, const rn_slope_design *const design,
                   const double *const values, const size_t n_columns, const rn_slopes *const out)
{
    const size_t n = design->n_rows, each = n * (design->n_terms + 4);
    const term_basis whole =
        make_basis(context->isa, design, NULL, RN_NEW(context, double, (n * design->n_terms)));
    double *const memory = RN_NEW(context, double, (each * (size_t)context->threads));
    const size_t batch = WORK_BETWEEN_POLLS / (each + 1) + 2;
    for (size_t start = 0; start < n_columns; start += batch) {
        const size_t end = rn_min_size(start + batch, n_columns);
        RN_OMP(parallel for num_threads(context->threads) if ((end - start) * n >= LEAST_VALUES_FOR_THREADS))
        for (size_t j = start; j < end; j++)
            fit_column(design, &whole, values + j * n, memory + each * (size_t)rn_thread_number(),
                       j, out);
        context->poll();
    }
}
