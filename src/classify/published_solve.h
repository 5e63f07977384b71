#ifndef RN_CLASSIFY_PUBLISHED_SOLVE_H
#define RN_CLASSIFY_PUBLISHED_SOLVE_H

#include "common/context.h"

/* One thread's scratch for rn_regress_on_others(). */
typedef struct rn_solver rn_solver;

rn_solver *rn_new_solver(const rn_context *context, size_t most_rows, size_t most_columns);

/* Regresses each column of a matrix on all the others, taking the solution of least norm. Singular
 * values of the regressors count as zero up to max(dim) * eps times the largest.
 * data          n_rows by n_columns, column-major, all finite; destroyed
 * n_targets     only this many leading columns are regressed
 * coefficients  n_targets by n_columns, column-major: [i, j] is the effect of column j on i
 * Allocates nothing and may be called from any thread. */
void rn_regress_on_others(rn_solver *solver, double *data, size_t n_rows, size_t n_columns,
                          size_t n_targets, double *coefficients);

#endif
