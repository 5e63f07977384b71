#include "classify/moments.h"

#include <R_ext/BLAS.h>
#include <R_ext/Lapack.h>

#include "classify/activation.h"
#include "classify/constants.h"
#include "common/cholesky.h"

double rn_scatter_entries(const rn_moments *const moments, const size_t i, const size_t j,
                          double *const scatter)
{
    const double *const a = moments->residual + i * moments->n_samples;
    const double *const b = moments->residual + j * moments->n_samples;
    double pooled = 0;
    for (size_t g = 0; g < moments->n_classes; g++) {
        double sum = 0;
        for (size_t s = moments->class_start[g]; s < moments->class_start[g + 1]; s++)
            sum += a[s] * b[s];
        scatter[g] = sum;
        pooled += moments->weight[g] * sum;
    }
    if (i == j)
        return fmax(pooled, RN_VARIANCE_FLOOR);
    if (!moments->adaptive)
        return pooled;
    return (1 - RN_FACTOR_SHARE) * pooled +
           RN_FACTOR_SHARE * moments->factor[i] * moments->factor[j];
}

/* Returns the samples in order of class. */
static const size_t *group_by_class(const rn_context *const context, const rn_labelled *const data,
                                    const rn_moments *const moments)
{
    size_t *const order = RN_NEW(context, size_t, data->n_samples);
    size_t next = 0;
    for (size_t g = 0; g < data->n_classes; g++) {
        for (size_t s = 0; s < data->n_samples; s++)
            if ((size_t)data->classes[s] == g)
                order[next++] = s;
        moments->class_start[g + 1] = next;
        const double equal_share = (double)data->n_classes * fmax(rn_class_size(moments, g) - 1, 1);
        moments->weight[g] =
            1 / (moments->adaptive ? equal_share : (double)(data->n_samples - data->n_classes));
    }
    return order;
}

static void centre_within_classes(const rn_moments *const moments, const size_t j,
                                  const double *const v, const size_t *const order)
{
    for (size_t g = 0; g < moments->n_classes; g++) {
        const size_t start = moments->class_start[g], end = moments->class_start[g + 1];
        double mean = 0;
        for (size_t s = start; s < end; s++)
            mean += v[order[s]];
        mean /= rn_class_size(moments, g);
        moments->mean[g * moments->n_markers + j] = mean;
        for (size_t s = start; s < end; s++)
            moments->residual[j * moments->n_samples + s] = v[order[s]] - mean;
    }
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
static double leading_component(const rn_context *const context, const double *const z, const int n,
                                const int m, double *const vector)
{
    const bool wide = m > n;
    const int order = wide ? n : m, step = 1;
    const double zero = 0;
    double *const gram = RN_NEW(context, double, ((size_t)order * (size_t)order));
    double *const small = wide ? RN_NEW(context, double, (size_t)n) : vector;
    rn_gram(context, z, (size_t)n, (size_t)m, wide, gram);
    context->poll();
    const double value = leading_eigenpair(context, gram, order, small);
    if (wide && value > 0) {
        const double to_unit = 1 / sqrt(value);
        F77_CALL(dgemv)("T", &n, &m, &to_unit, z, &n, small, &step, &zero, vector, &step FCONE);
    }
    return value;
}

static void find_factor(const rn_context *const context, const rn_moments *const moments)
{
    const size_t n = moments->n_samples, m = moments->n_markers;
    double *const z = RN_NEW(context, double, (n * m));
    for (size_t j = 0; j < m; j++)
        for (size_t g = 0; g < moments->n_classes; g++) {
            const double to_standard = sqrt(moments->weight[g] / moments->variance[j]);
            for (size_t s = moments->class_start[g]; s < moments->class_start[g + 1]; s++)
                z[j * n + s] = moments->residual[j * n + s] * to_standard;
        }
    /* The common part of the eigenvalue: exact when all correlations are equal. */
    const double value = leading_component(context, z, (int)n, (int)m, moments->factor);
    const double common = m > 1 ? fmax(value - 1, 0) * (double)m / (double)(m - 1) : 0;
    for (size_t j = 0; j < m; j++) {
        const double variance = moments->variance[j];
        moments->factor[j] *= sqrt(common * variance);
        moments->unique[j] =
            fmax(variance - moments->factor[j] * moments->factor[j], 1e-4 * variance);
    }
}

rn_moments rn_learn_moments(const rn_context *const context, const rn_labelled *const data,
                            const double beta, const bool adaptive)
{
    const size_t n = data->n_samples, m = data->n_markers, n_classes = data->n_classes;
    const rn_moments moments = {.n_samples = n,
                                .n_markers = m,
                                .n_classes = n_classes,
                                .adaptive = adaptive,
                                .scaling = RN_NEW(context, double, (RN_SCALING_LENGTH * m)),
                                .mean = RN_NEW(context, double, (m * n_classes)),
                                .residual = RN_NEW(context, double, (n * m)),
                                .class_start = RN_NEW(context, size_t, n_classes + 1),
                                .weight = RN_NEW(context, double, n_classes),
                                .variance = RN_NEW(context, double, m),
                                .factor = RN_NEW(context, double, m),
                                .unique = RN_NEW(context, double, m)};
    const size_t *const order = group_by_class(context, data, &moments);
    double *const v = RN_NEW(context, double, n + n_classes), *const scatter = v + n;
    for (size_t j = 0; j < m; j++) {
        rn_activate_marker(data->values + j * n, n, beta, adaptive,
                           moments.scaling + j * RN_SCALING_LENGTH, v);
        centre_within_classes(&moments, j, v, order);
        moments.variance[j] = rn_scatter_entries(&moments, j, j, scatter);
        context->poll();
    }
    if (adaptive)
        find_factor(context, &moments);
    return moments;
}
