#ifndef RN_OUTCOME_COX_H
#define RN_OUTCOME_COX_H

#include "common/context.h"
#include "common/submatrix.h"
#include "outcome/follow_up.h"

/* Cox's partial likelihood, with Efron's rule for tied events. */

/* All zero at first. */
typedef struct {
    double *log_likelihood;
    double *information; /* n_terms by n_terms */
    double *residuals;   /* n_rows by n_terms: each row's part of the gradient */
    double *expected;    /* each row's expected number of events */
    double *hazard;      /* the cumulative hazard at each row's time, for a log hazard of 0 */
} rn_cox_terms;

/* `x` is n_rows by n_terms. Each `log_hazard` is finite, and within 300 of zero. */
void rn_cox_at(const rn_context *context, const rn_follow_up *y, const double *x, size_t n_terms,
               const double *log_hazard, const rn_cox_terms *out);

typedef struct {
    double *effect; /* the log hazard ratio for one standard deviation, or NaN */
    double *error;  /* its standard error */
} rn_cox_effects;

/* One regression for each column, on the rows that have a value. `y` has one stratum, and
 * x->rows is in its order. */
void rn_cox_screen(const rn_context *context, const rn_follow_up *y, const rn_submatrix *x,
                   const rn_cox_effects *out);

#endif
