#ifndef RN_CLASSIFY_SHRUNK_H
#define RN_CLASSIFY_SHRUNK_H

#include "classify/activation.h"
#include "classify/moments.h"

/* The shrunk classifier: one Gaussian network a class on the activations. Matrices are
 * column-major, and the caller owns them. */
typedef struct {
    size_t n_markers, n_classes;
    double beta;
    double *scaling;   /* RN_SCALING_LENGTH by n_markers */
    double *mean;      /* n_markers by n_classes */
    double *precision; /* n_markers by n_markers by n_classes */
    double *log_det;   /* n_classes: of each precision, plus twice any allowance for its size */
} rn_shrunk_networks;

/* How much of the separation by all the markers of adaptive moments is due to wiring: 0 to 1. */
double rn_wiring_share(const rn_context *context, const rn_moments *moments);

/* Fills the arrays of `networks`. The two weights are d and k of the help page; adaptive moments
 * ignore them and set their own shrinkage. Returns false if a covariance cannot be inverted. */
bool rn_fit_shrunk(const rn_context *context, const rn_moments *moments, double diagonal_weight,
                   double pooled_weight, const rn_shrunk_networks *networks);

/* energies is n_samples by n_classes. A sample's energy does not depend on the others. */
void rn_shrunk_energies(const rn_context *context, const rn_shrunk_networks *networks,
                        const double *values, size_t n_samples, double *energies);

#endif
