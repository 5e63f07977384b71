#ifndef RN_COMMON_NORMALISE_H
#define RN_COMMON_NORMALISE_H

/* The passes that normalise each row of a column-major matrix by itself. NaN is a missing value,
 * and stays one. Outputs are owned by the caller, and nothing is allocated. */

#include "common/submatrix.h"

/* For each column, the mean of its observed values, and the share of all that exceed `nothing`. */
void rn_column_presence(const rn_submatrix *x, double nothing, double *mean, double *share);

/* For each row, the mean of the middle half of its observed differences from `profile`, or NaN.
 * `scratch` holds n_columns values. */
void rn_row_levels(const double *values, size_t n_rows, size_t n_columns, const double *profile,
                   double *scratch, double *levels);

/* The sums of a matrix in compressed columns, which has no NaN. */
void rn_sparse_margins(const double *values, const int *rows, const int *starts, size_t n_rows,
                       size_t n_columns, double *row_sums, double *column_sums);

/* How values give amounts: as they are if `base` is zero, or else as the whole number nearest to
 * base^value - offset. A negative amount counts as none. */
typedef struct {
    double base, offset;
} rn_amount_scale;

/* log2(amount * factors[row] + prior) for n values. `rows` gives each one's row, or is NULL if
 * they are a column. */
void rn_log_amounts(const double *values, const int *rows, size_t n, rn_amount_scale scale,
                    const double *factors, double prior, double *out);

/* The same with a prior of one, for a sparse matrix. Most of its values are low counts, whose logs
 * are taken once a row, into `scratch` (n_rows * RN_LOW_COUNTS). */
enum { RN_LOW_COUNTS = 4 };
void rn_log_stored(const double *values, const int *rows, size_t n, rn_amount_scale scale,
                   const double *factors, size_t n_rows, double *scratch, double *out);

/* Each value's mid-rank among its row's observed `references`, as a share of them; NaN if the row
 * has none. All rows of `x` are taken. `scratch` holds n_references values. */
void rn_rank_within_rows(const rn_submatrix *x, const int *references, size_t n_references,
                         double *scratch, double *out);

#endif
