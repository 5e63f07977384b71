#ifndef RN_SEARCH_SIMD_SEARCH_EXACT_H
#define RN_SEARCH_SIMD_SEARCH_EXACT_H

#include "search/search_folds.h"

/* Covariances are fetched ahead, and so need this much more room. */
enum { RN_EXACT_AHEAD = 2 * RN_LAYER_MULTIPLE };

/* A panel in every fold, as rn_fold_covariances() and rn_fold_residuals() give it. */
typedef struct {
    size_t size;
    const double *covariance[RN_MAX_PANEL * (RN_MAX_PANEL + 1) / 2]; /* lower triangle, by rows */
    const double *residual[RN_MAX_PANEL];
} rn_panel_lanes;

/* The panel's class-balanced Brier score in double precision, with the same bits at any width.
 * Writes each place's predicted class, and needs n_layers + 1 layers of scratch. */
RN_DECLARE_KERNEL(double, rn_exact_score, const rn_folds *folds, const rn_panel_lanes *panel,
                  double *scratch, double *predicted);

#endif
