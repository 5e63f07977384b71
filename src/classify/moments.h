#ifndef RN_CLASSIFY_MOMENTS_H
#define RN_CLASSIFY_MOMENTS_H

#include "common/context.h"
#include "common/submatrix.h"

/* Finite values, samples by markers, and classes from 0. Every class has a sample, and some have
 * two. */
typedef struct {
    rn_submatrix x;
    const int *classes;
    size_t n_classes;
} rn_labelled;

/* Class means and scatters of the activations. Scatters are formed entry by entry, so that no
 * markers-by-markers matrix is held. */
typedef struct {
    rn_isa isa;
    size_t n_samples, n_markers, n_classes;
    bool adaptive;
    double *scaling;     /* RN_SCALING_LENGTH by n_markers */
    double *mean;        /* n_markers by n_classes */
    double *residual;    /* n_samples by n_markers, the samples in order of class */
    size_t *class_start; /* n_classes + 1 positions in that order */
    double *weight;      /* n_classes: the pooled covariance is the weighted sum of the scatters */
    double *variance;    /* n_markers: its diagonal, floored */
    /* Only if adaptive, each of n_markers: */
    double *factor; /* the loading on the leading factor of the pooled correlations */
    double *unique; /* the variance that this factor leaves */
} rn_moments;

/* Adaptive moments scale robustly, and pool the classes with equal weight. The caller gives the
 * memory for the `residual`, which is as large as the data. */
rn_moments rn_learn_moments(const rn_context *context, const rn_labelled *data, double beta,
                            bool adaptive, double *residual);

static inline double rn_class_size(const rn_moments *const moments, const size_t g)
{
    return (double)(moments->class_start[g + 1] - moments->class_start[g]);
}

/* Fills scatter[g], for each class, with entry (i, j) of its scatter matrix. Returns the pooled
 * covariance's entry, which off the diagonal of adaptive moments is halfway to the factor's. */
double rn_scatter_entries(const rn_moments *moments, size_t i, size_t j, double *scatter);

#endif
