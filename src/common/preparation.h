#ifndef RN_COMMON_PREPARATION_H
#define RN_COMMON_PREPARATION_H

/* The passes over a matrix that learning and applying a preparation need. NaN is a missing value.
 * Outputs are owned by the caller, and nothing is allocated. */

#include "common/simd/isa.h"
#include "common/submatrix.h"

/* Of the observed values: one element a column. A constant column has its exact value as mean and
 * exactly zero as sd; so has an empty one, with mean zero. An infinite value spoils both. */
typedef struct {
    int *observed; /* classes by columns: how many values are present */
    double *mean, *sd;
    double *low_mean, *low_sd; /* of the class with the lowest mean, among those with 3 values */
    int *nonnegative;
    int *flat_classes; /* classes with 3 or more values, all equal */
} rn_column_summaries;

/* The selected rows come class by class, `class_sizes[g]` of each. */
void rn_summarise_columns(const rn_submatrix *x, const int *class_sizes, size_t n_classes,
                          const rn_column_summaries *out);

/* Writes the selection to `out` with `fill[j]` for each gap, less `design` (n_rows by n_terms)
 * times `effect` (n_terms by n_columns). `n_terms` may be zero. */
void rn_prepare_columns(const rn_submatrix *x, const double *fill, const double *design,
                        const double *effect, size_t n_terms, double *out);

/* Centres each complete column, then gives its products with the columns of `basis` (n_rows by
 * n_terms) in `products` (n_terms by n_columns), and its sum of squares in `squares`. `scratch`
 * holds n_rows values. */
void rn_project_columns(rn_isa isa, const rn_submatrix *x, const double *basis, size_t n_terms,
                        double *scratch, double *products, double *squares);

/* The fences of each column's observed values. `scratch` holds n_rows values. */
void rn_column_fences(rn_isa isa, const rn_submatrix *x, double *scratch, double *low,
                      double *high);

/* Writes the selection to `out`, with each gap at its value in the least-squares fit of the
 * observed ones on `basis`. That is orthonormal, n_rows by n_terms, and spans the constant.
 * `scratch` holds n_terms values. */
void rn_fill_by_fit(rn_isa isa, const rn_submatrix *x, const double *basis, size_t n_terms,
                    double *scratch, double *out);

#endif
