#include "classify/moments.h"

#include <R_ext/Lapack.h>

#include "classify/activation.h"
#include "classify/constants.h"
#include "common/cholesky.h"
#include "common/simd/sums.h"
#include "common/threads.h"

enum { VALUES_BETWEEN_POLLS = 1 << 22, LEAST_VALUES_FOR_THREADS = 1 << 12 };

double rn_scatter_entries(const rn_moments *const moments, const size_t i, const size_t j,
                          double *const scatter)
{
    const double *const a = moments->residual + i * moments->n_samples;
    const double *const b = moments->residual + j * moments->n_samples;
    double pooled = 0;
    for (size_t g = 0; g < moments->n_classes; g++) {
        const size_t start = moments->class_start[g], size = moments->class_start[g + 1] - start;
        scatter[g] = RN_PICK(moments->isa, rn_dot)(a + start, b + start, size);
        pooled += moments->weight[g] * scatter[g];
    }
    if (i == j)
        return fmax(pooled, RN_VARIANCE_FLOOR);
    if (!moments->adaptive)
        return pooled;
    return (1 - RN_FACTOR_SHARE) * pooled +
           RN_FACTOR_SHARE * moments->factor[i] * moments->factor[j];
}

/* Returns the rows in order of class. */
static const size_t *group_by_class(const rn_context *const context, const rn_labelled *const data,
                                    const rn_moments *const moments)
{
    size_t *const order = RN_NEW(context, size_t, data->x.n_rows);
    size_t next = 0;
    for (size_t g = 0; g < data->n_classes; g++) {
        for (size_t s = 0; s < data->x.n_rows; s++)
            if ((size_t)data->classes[s] == g)
                order[next++] = (size_t)data->x.rows[s];
        moments->class_start[g + 1] = next;
        const double equal_share = (double)data->n_classes * fmax(rn_class_size(moments, g) - 1, 1);
        moments->weight[g] =
            1 / (moments->adaptive ? equal_share : (double)(data->x.n_rows - data->n_classes));
    }
    return order;
}

/* `scratch` holds a number for each sample and each class. */
static void learn_marker(const rn_moments *const moments, const size_t j,
                         const double *const column, const size_t *const order, const double beta,
                         double *const scratch)
{
    const size_t n = moments->n_samples;
    double *const v = moments->residual + j * n;
    for (size_t s = 0; s < n; s++)
        scratch[s] = column[order[s]];
    rn_activate_marker(moments->isa, scratch, n, beta, moments->adaptive,
                       moments->scaling + j * RN_SCALING_LENGTH, v);
    for (size_t g = 0; g < moments->n_classes; g++) {
        const size_t start = moments->class_start[g], size = moments->class_start[g + 1] - start;
        moments->mean[g * moments->n_markers + j] =
            size > 0 ? RN_PICK(moments->isa, rn_centre)(v + start, size) : NAN;
    }
    moments->variance[j] = rn_scatter_entries(moments, j, j, scratch + n);
}

/* The largest eigenvalue of a symmetric matrix, given as its lower triangle and overwritten, and
 * its unit vector. Zero if LAPACK finds none. */
static double leading_eigenpair(const rn_context *const context, double *const matrix,
                                const int order, double *const vector)
{
    const int n_work = 26 * order, n_integer_work = 10 * order;
    const double unused = 0;
    double *const values = RN_NEW(context, double, (size_t)order);
    double *const work = RN_NEW(context, double, (size_t)n_work);
    int *const integer_work = RN_NEW(context, int, (size_t)n_integer_work);
    int found = 0, support[2], failure = 0;
    F77_CALL(dsyevr)
    ("V", "I", "L", &order, matrix, &order, &unused, &unused, &order, &order, &unused, &found,
     values, vector, &order, support, work, &n_work, integer_work, &n_integer_work,
     &failure FCONE FCONE FCONE);
    return failure == 0 && found == 1 ? values[0] : 0;
}

/* The leading eigenvalue and unit vector of z'z, through whichever of z'z and zz' is smaller. */
static double leading_component(const rn_context *const context, const rn_scaled_matrix *const z,
                                double *const vector)
{
    const size_t n = z->n_rows, m = z->n_columns, order = rn_min_size(n, m);
    const bool wide = m > n;
    double *const gram = RN_NEW(context, double, (order * order));
    double *const small = wide ? RN_NEW(context, double, n) : vector;
    rn_gram(context, z, wide, gram);
    context->poll();
    const double value = leading_eigenpair(context, gram, (int)order, small);
    if (wide && value > 0) {
        for (size_t s = 0; s < n; s++)
            small[s] *= z->row_scales[s] / sqrt(value);
        for (size_t j = 0; j < m; j++)
            vector[j] =
                z->column_scales[j] * RN_PICK(context->isa, rn_dot)(z->values + j * n, small, n);
    }
    return value;
}

static void find_factor(const rn_context *const context, const rn_moments *const moments)
{
    const size_t n = moments->n_samples, m = moments->n_markers;
    double *const by_sample = RN_NEW(context, double, n + m), *const by_marker = by_sample + n;
    for (size_t g = 0; g < moments->n_classes; g++)
        for (size_t s = moments->class_start[g]; s < moments->class_start[g + 1]; s++)
            by_sample[s] = sqrt(moments->weight[g]);
    for (size_t j = 0; j < m; j++)
        by_marker[j] = 1 / sqrt(moments->variance[j]);
    const rn_scaled_matrix standard = {moments->residual, n, m, by_sample, by_marker};
    /* The common part of the eigenvalue: exact when all correlations are equal. */
    const double value = leading_component(context, &standard, moments->factor);
    const double common = m > 1 ? fmax(value - 1, 0) * (double)m / (double)(m - 1) : 0;
    for (size_t j = 0; j < m; j++) {
        const double variance = moments->variance[j];
        moments->factor[j] *= sqrt(common * variance);
        moments->unique[j] =
            fmax(variance - moments->factor[j] * moments->factor[j], 1e-4 * variance);
    }
}

rn_moments rn_learn_moments(const rn_context *const context, const rn_labelled *const data,
                            const double beta, const bool adaptive, double *const residual)
{
    const size_t n = data->x.n_rows, m = data->x.n_columns, n_classes = data->n_classes;
    rn_moments moments = {.isa = context->isa,
                          .n_samples = n,
                          .n_markers = m,
                          .n_classes = n_classes,
                          .adaptive = adaptive,
                          .scaling = RN_NEW(context, double, (RN_SCALING_LENGTH * m)),
                          .mean = RN_NEW(context, double, (m * n_classes)),
                          .class_start = RN_NEW(context, size_t, n_classes + 1),
                          .weight = RN_NEW(context, double, n_classes),
                          .variance = RN_NEW(context, double, m),
                          .factor = RN_NEW(context, double, m),
                          .unique = RN_NEW(context, double, m)};
    moments.residual = residual;
    const size_t *const order = group_by_class(context, data, &moments);
    const size_t each = rn_round_up(n + n_classes, RN_MOST_DOUBLES);
    const size_t threads = (size_t)context->threads, batch = threads + VALUES_BETWEEN_POLLS / n;
    double *const scratch = RN_NEW(context, double, (each * threads));
    for (size_t start = 0; start < m; start += batch) {
        const size_t end = rn_min_size(start + batch, m);
        RN_OMP(parallel for num_threads(context->threads) if (n * m >= LEAST_VALUES_FOR_THREADS))
        for (size_t j = start; j < end; j++)
            learn_marker(&moments, j, rn_column_of(&data->x, j), order, beta,
                         scratch + each * (size_t)rn_thread_number());
        context->poll();
    }
    if (adaptive)
        find_factor(context, &moments);
    return moments;
}
