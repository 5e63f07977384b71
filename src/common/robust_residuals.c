#include "common/robust_residuals.h"

#include <math.h>

#include "common/simd/rounding.h"
#include "common/threads.h"

enum { MOST_STEPS = 50 };
/* In mean absolute clipped residuals; about 0.75 standard deviations of normal noise. */
static const double clip_at = 1.4;

/* Returns the mean absolute value of `clipped`, which is 0 where a residual is missing. */
static double clip(const double *const residuals, const size_t n, const double limit,
                   double *const clipped)
{
    double total = 0, count = 0;
    for (size_t i = 0; i < n; i++) {
        const double value = isnan(residuals[i]) ? 0 : residuals[i];
        clipped[i] = value > limit ? limit : value < -limit ? -limit : value;
        total += fabs(clipped[i]);
        count += !isnan(residuals[i]);
    }
    return count > 0 ? total / count : 0;
}

/* Each step fits the clipped residuals by least squares, and takes that fit away. */
static void fit_gene(const double *const basis, const size_t n_basis, double *const residuals,
                     const size_t n, double *const clipped)
{
    double scale = INFINITY;
    for (int step = 0; step < MOST_STEPS; step++) {
        const double last_scale = scale;
        scale = clip(residuals, n, clip_at * scale, clipped);
        double moved = fabs(scale - last_scale);
        for (size_t k = 0; k < n_basis; k++) {
            const double *const direction = basis + k * n;
            double along = 0;
            for (size_t i = 0; i < n; i++)
                along += direction[i] * clipped[i];
            for (size_t i = 0; i < n; i++)
                residuals[i] -= along * direction[i];
            moved += fabs(along);
        }
        if (moved <= 0.01 * scale)
            return;
    }
}

void rn_robust_residuals(const rn_context *const context, const double *const basis,
                         const size_t n_basis, double *const values, const size_t n_samples,
                         const size_t n_genes)
{
    double *const clipped = RN_NEW(context, double, ((size_t)context->threads * n_samples));
    const size_t batch = (size_t)context->threads * (1 + 2000000 / (n_samples * n_basis + 1));
    for (size_t start = 0; start < n_genes; start += batch) {
        const size_t end = rn_min_size(start + batch, n_genes);
        RN_OMP(parallel for num_threads(context->threads))
        for (size_t gene = start; gene < end; gene++)
            fit_gene(basis, n_basis, values + gene * n_samples, n_samples,
                     clipped + (size_t)rn_thread_number() * n_samples);
        context->poll();
    }
}
