#ifndef RN_SEARCH_SEARCH_FOLDS_H
#define RN_SEARCH_SEARCH_FOLDS_H

#include "search/search.h"

/* The shrunk model of every fold, without a refit. Leaving a sample out takes the outer product of
 * its `downdate` from its class's scatter. Nothing here depends on the instruction set.
 *
 * A lane is a fold, and holds up to n_layers samples of the group that it leaves out, which share
 * its covariances; a larger group takes several lanes. A layer is n_lanes by n_classes values,
 * padded to layer_length. A sample's place is its layer * layer_length + its lane. */
typedef struct {
    const rn_search_problem *problem;
    size_t n_lanes; /* whole vectors of doubles */
    size_t n_layers, layer_length;
    size_t *first_lane; /* for each group, and one past the last */
    size_t *place;      /* for each sample */
    double *deviation;  /* n_samples by n_markers: v minus its class's mean */
    double *downdate;   /* n_samples by n_markers */
    double *mean;       /* n_classes by n_markers */
    double *weight;     /* by place: the sample's share of the score, or 0 */
    double *label;      /* by place: its class */
    /* For each group: */
    double *remaining;  /* n_classes of them: samples left in the class */
    double *inverse_df; /* n_classes of them: 1 / (n_g - 1 + k) */
    double *pooled_df;  /* samples left minus classes, and at least 1 */
    double *pooling;    /* the pooled scatter's weight off the diagonal: k / (d + df) */
} rn_folds;

enum { RN_MARKERS_PER_POLL = 128, RN_LAYER_MULTIPLE = 4 * RN_MOST_DOUBLES };

rn_folds rn_new_folds(const rn_search_problem *problem, double beta, const rn_context *context);

/* The functions below leave the padding alone. They need
 * 2 * n_classes doubles of scratch, and may run on any thread. */

/* Entry (i, j) of each lane's covariance for each class: one layer. */
void rn_fold_covariances(const rn_folds *folds, size_t i, size_t j, double *scratch, double *out);

/* Marker j of each sample, minus each class's mean in its fold: n_layers layers. */
void rn_fold_residuals(const rn_folds *folds, size_t j, double *scratch, double *out);

/* Each class's scatter between markers i and j, with no sample left out. Returns their sum. */
double rn_class_scatters(const rn_folds *folds, size_t i, size_t j, double *scatter);

/* What a fold keeps of `total`, marker j's rn_class_scatters() with itself. */
double rn_fold_scatter(const rn_folds *folds, size_t group, size_t j, double total);

/* What shrinkage adds to the diagonal of a marker with that scatter in the fold, before the
 * division by n_g - 1 + k. */
double rn_fold_ridge(const rn_folds *folds, size_t group, double scatter);

#endif
