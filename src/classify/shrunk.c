#include "classify/shrunk.h"

#include <R_ext/Lapack.h>
#include <string.h>

#include "classify/constants.h"
#include "classify/separation.h"

/* Inverts a symmetric matrix, given as its lower triangle, in place. */
static bool invert(double *const matrix, const size_t p, double *const log_det_of_inverse)
{
    const int order = (int)p;
    int failure = 0;
    F77_CALL(dpotrf)("L", &order, matrix, &order, &failure FCONE);
    if (failure != 0)
        return false;
    *log_det_of_inverse = 0;
    for (size_t j = 0; j < p; j++)
        *log_det_of_inverse -= 2 * log(matrix[j * p + j]);
    F77_CALL(dpotri)("L", &order, matrix, &order, &failure FCONE);
    for (size_t j = 0; j < p; j++)
        for (size_t k = j + 1; k < p; k++)
            matrix[k * p + j] = matrix[j * p + k];
    return failure == 0;
}

/* A class's covariance is scale * ((scatter + pooled_weight * target) / weights), with its
 * diagonal raised by the ridge. */
typedef struct {
    double off_diagonal;  /* the share of the pooled covariances that the target keeps */
    double pooled_weight; /* the target's weight against a class's own scatter, in samples */
    double ridge;         /* the multiple of each variance's unique part that is added */
    double scale;
    double allowance; /* over a class's size, what is taken off its energy */
} shrinkage;

double rn_wiring_share(const rn_context *const context, const rn_moments *const moments)
{
    const size_t p = moments->n_markers;
    int *const markers = RN_NEW(context, int, p);
    for (size_t j = 0; j < p; j++)
        markers[j] = (int)j;
    double *const scratch = RN_NEW(context, double, rn_separation_scratch(moments, p));
    return rn_separate(context, moments, NULL, markers, p, scratch).wiring_share;
}

/* The ridge inflates the covariances, which would let their log determinants outweigh the
 * residuals. This factor gives the training residuals a mean energy of p / 2 again. */
static double undo_inflation(const rn_context *const context, const rn_moments *const moments,
                             const double ridge, double *const scatter)
{
    const size_t p = moments->n_markers;
    double *const ridged = RN_NEW(context, double, (p * p)), log_det = 0, trace = 0;
    for (size_t j = 0; j < p; j++) {
        for (size_t k = j; k < p; k++)
            ridged[j * p + k] = rn_scatter_entries(moments, j, k, scatter);
        ridged[j * p + j] += ridge * moments->unique[j];
        context->poll();
    }
    if (!invert(ridged, p, &log_det))
        return 1;
    for (size_t j = 0; j < p; j++) {
        trace += ridged[j * p + j] * moments->variance[j];
        for (size_t k = 0; k < j; k++) {
            const double target = rn_scatter_entries(moments, j, k, scatter);
            const double common = RN_FACTOR_SHARE * moments->factor[j] * moments->factor[k];
            trace += 2 * ridged[j * p + k] * (target - common) / (1 - RN_FACTOR_SHARE);
        }
        context->poll();
    }
    return trace / (double)p;
}

/* The more their wiring is what tells the classes apart, the less they are pooled. New samples lie
 * further from a small class's estimates than from a large one's, which the allowance makes up. */
static shrinkage adapt_shrinkage(const rn_context *const context, const rn_moments *const moments,
                                 double *const scatter)
{
    const double share = rn_wiring_share(context, moments);
    const double ridge =
        RN_RIDGE_PER_ROOT * sqrt((double)moments->n_markers) * (1 - share) * (1 - share);
    return (shrinkage){.off_diagonal = 1,
                       .pooled_weight = RN_POOLED_WEIGHT / (1 + RN_POOLING_RELIEF * share),
                       .ridge = ridge,
                       .scale = undo_inflation(context, moments, ridge, scatter),
                       .allowance = (double)moments->n_markers};
}

bool rn_fit_shrunk(const rn_context *const context, const rn_moments *const moments,
                   const double diagonal_weight, const double pooled_weight,
                   const rn_shrunk_networks *const networks)
{
    const size_t p = moments->n_markers, n_classes = moments->n_classes;
    const double df = (double)(moments->n_samples - n_classes);
    double *const scatter = RN_NEW(context, double, n_classes);
    const shrinkage shrink = moments->adaptive
                                 ? adapt_shrinkage(context, moments, scatter)
                                 : (shrinkage){df / (diagonal_weight + df), pooled_weight, 0, 1, 0};
    memcpy(networks->scaling, moments->scaling, RN_SCALING_LENGTH * p * sizeof(double));
    memcpy(networks->mean, moments->mean, p * n_classes * sizeof(double));

    for (size_t j = 0; j < p; j++) {
        for (size_t k = j; k < p; k++) {
            const double target =
                rn_scatter_entries(moments, j, k, scatter) * (j == k ? 1 : shrink.off_diagonal);
            const double ridge = j == k ? shrink.ridge * moments->unique[j] / target : 0;
            for (size_t g = 0; g < n_classes; g++) {
                const double blend = (scatter[g] + shrink.pooled_weight * target) /
                                     (rn_class_size(moments, g) - 1 + shrink.pooled_weight);
                networks->precision[(g * p + j) * p + k] = shrink.scale * blend * (1 + ridge);
            }
        }
        context->poll();
    }
    for (size_t g = 0; g < n_classes; g++) {
        if (!invert(networks->precision + g * p * p, p, networks->log_det + g))
            return false;
        networks->log_det[g] += 2 * shrink.allowance / rn_class_size(moments, g);
        context->poll();
    }
    return true;
}

void rn_shrunk_energies(const rn_context *const context, const rn_shrunk_networks *const networks,
                        const double *const values, const size_t n_samples, double *const energies)
{
    const size_t p = networks->n_markers;
    double *const v = RN_NEW(context, double, 2 * p), *const residual = v + p;
    for (size_t i = 0; i < n_samples; i++) {
        for (size_t j = 0; j < p; j++)
            v[j] = rn_activation(values[j * n_samples + i],
                                 networks->scaling + j * RN_SCALING_LENGTH, networks->beta);
        for (size_t g = 0; g < networks->n_classes; g++) {
            double energy = -networks->log_det[g] / 2;
            for (size_t j = 0; j < p; j++) {
                const double *const column = networks->precision + (g * p + j) * p;
                residual[j] = v[j] - networks->mean[g * p + j];
                double pull = column[j] * residual[j] / 2;
                for (size_t k = 0; k < j; k++)
                    pull += column[k] * residual[k];
                energy += pull * residual[j];
            }
            energies[g * n_samples + i] = energy;
        }
        if (i % 64 == 63)
            context->poll();
    }
}
