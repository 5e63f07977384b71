#ifndef RN_COMMON_CHOLESKY_H
#define RN_COMMON_CHOLESKY_H

#include "common/context.h"

/* Dense linear algebra on the product kernel, so that it needs no fast BLAS. All matrices are
 * column-major, and owned by the caller. */

/* Each value times the scale of its row and that of its column, unless both are NULL. */
typedef struct {
    const double *values;
    size_t n_rows, n_columns;
    const double *row_scales, *column_scales;
} rn_scaled_matrix;

/* out = X X' if `of_rows`, and otherwise X'X. */
void rn_gram(const rn_context *context, const rn_scaled_matrix *x, bool of_rows, double *out);

/* Solves R'X = B, where R'R = A and R is upper triangular. So X'X = B' inverse(A) B.
 * a       size by size, positive definite
 * b, out  size by n_columns */
void rn_half_solve(const rn_context *context, const double *a, size_t size, const double *b,
                   size_t n_columns, double *out);

/* Solves (A + ridge I) x = b, where that sum is positive definite and A is size by size. */
void rn_ridge_solve(const rn_context *context, const double *a, size_t size, double ridge,
                    const double *b, double *x);

#endif
