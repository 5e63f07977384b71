#ifndef RN_CLASSIFY_PUBLISHED_REFIT_H
#define RN_CLASSIFY_PUBLISHED_REFIT_H

/* Leave-one-out for the published classifiers, by fitting each fold anew. This defines a panel's
 * score; the vector kernel only spares it the samples whose fate is clear. */

#include "classify/published_fit.h"

typedef struct {
    const int *samples; /* in rising order */
    size_t size;
    double weight; /* the loss for misclassifying one of them: a whole number */
} rn_published_class;

typedef struct {
    const double *values; /* n_samples by markers, column-major, all finite */
    size_t n_samples, n_classes;
    const int *class_of, *group_of; /* samples of one group are left out together */

    /* Set by rn_list_classes(). A score is a loss over total_weight, so equal fractions tie. */
    const rn_published_class *classes;
    size_t largest_class;
    double total_weight;
} rn_published_study;

void rn_list_classes(rn_published_study *study, const rn_context *context);

/* One thread's scratch, and the networks that it last fitted. */
typedef struct rn_refit rn_refit;

rn_refit *rn_new_refit(const rn_published_study *study, size_t most_markers,
                       const rn_context *context);

/* Turns to another panel or model. `markers` must stay unchanged while it is in use. */
void rn_refit_panel(rn_refit *refit, rn_published_model model, const int *markers, size_t size);

/* The sample's weight if networks fitted without its group misclassify it, and otherwise 0. The
 * first of equal energies wins; a class with no samples left has no network. */
double rn_refit_loss(rn_refit *refit, size_t sample);

/* For each model, one minus the balanced accuracy of the first `size` markers. */
void rn_refit_scores(const rn_published_study *study, size_t size, const rn_published_model *models,
                     size_t n_models, const rn_context *context, double *scores);

#endif
