#ifndef RN_OUTCOME_SLOPES_H
#define RN_OUTCOME_SLOPES_H

#include "common/context.h"

/* The least-squares fit of each column's measured values on one design. */

typedef struct {
    const double *terms; /* n_rows by n_terms; the last term's coefficient is wanted */
    const int *subject;  /* each row's, from 0 to below n_rows; or NULL */
    size_t n_rows, n_terms;
} rn_slope_design;

/* One number a column. All but `df` are NaN where the other terms determine the last. */
typedef struct {
    double *slope;
    double *unscaled; /* its variance over the residuals' */
    double *squares;  /* of the residuals */
    double *df;       /* the measured rows less the design's rank among them */
    /* With subjects: the slope's variance from their summed residuals, each corrected for its
     * leverage; and the number of subjects that were measured. */
    double *robust, *n_subjects;
} rn_slopes;

void rn_fit_slopes(const rn_context *context, const rn_slope_design *design, const double *values,
                   size_t n_columns, const rn_slopes *out);

#endif
