/* omp.h must come before R's headers. */
#include "common/threads.h"

#include "common/neighbours.h"
#include "common/shapes.h"
#include "ffi.h"

enum { LEAST_VALUES_FOR_THREADS = 1 << 17 };

SEXP ffi_column_shapes(SEXP values, SEXP engine)
{
    const rn_context context = rn_context_from(engine);
    const rn_matrix_argument x = rn_matrix_from(values, "values");
    const char *names[] = {"n_distinct", "whole", "least", "most", "n_least", "n_missing", ""};
    SEXP result = PROTECT(Rf_mkNamed(VECSXP, names));
    int *const n_distinct = rn_new_integers_in(result, 0, x.n_columns);
    int *const whole = rn_new_integers_in(result, 1, x.n_columns);
    double *const least = rn_new_doubles_in(result, 2, x.n_columns);
    double *const most = rn_new_doubles_in(result, 3, x.n_columns);
    int *const n_least = rn_new_integers_in(result, 4, x.n_columns);
    int *const n_missing = rn_new_integers_in(result, 5, x.n_columns);
    RN_OMP(parallel for num_threads(context.threads) if (x.n_rows * x.n_columns >= LEAST_VALUES_FOR_THREADS))
    for (size_t j = 0; j < x.n_columns; j++) {
        const rn_column_shape shape = rn_shape_of(context.isa, x.values + j * x.n_rows, x.n_rows);
        n_distinct[j] = shape.n_distinct;
        whole[j] = shape.is_whole;
        least[j] = shape.limits.least;
        most[j] = shape.limits.most;
        n_least[j] = shape.n_least;
        n_missing[j] = (int)shape.limits.n_missing;
    }
    UNPROTECT(1);
    return result;
}

SEXP ffi_column_limits(SEXP values, SEXP rows, SEXP columns)
{
    const rn_submatrix x = rn_submatrix_from(values, rows, columns);
    const char *names[] = {"low", "high", ""};
    SEXP result = PROTECT(Rf_mkNamed(VECSXP, names));
    double *const low = rn_new_doubles_in(result, 0, x.n_columns);
    rn_limits_in_rows(&x, low, rn_new_doubles_in(result, 1, x.n_columns));
    UNPROTECT(1);
    return result;
}

SEXP ffi_any_gaps(SEXP values, SEXP engine)
{
    const rn_isa isa = rn_context_from(engine).isa;
    const rn_matrix_argument x = rn_matrix_from(values, "values");
    const size_t n = x.n_rows * x.n_columns, run = 4096;
    rn_limits limits = {0};
    for (size_t first = 0; first < n && limits.n_missing == 0; first += run)
        RN_PICK(isa, rn_find_limits)(x.values + first, rn_min_size(run, n - first), &limits);
    return Rf_ScalarLogical(limits.n_missing > 0);
}

SEXP ffi_nearest_points(SEXP points, SEXP probes, SEXP n_nearest, SEXP engine)
{
    const rn_context context = rn_context_from(engine);
    const rn_matrix_argument x = rn_matrix_from(points, "points");
    const size_t n_probes = (size_t)Rf_xlength(probes), k = rn_count_from(n_nearest, "n_nearest");
    const int *const chosen = rn_indices_from(probes, n_probes, x.n_columns, "probes");
    if (k >= x.n_columns)
        Rf_error("`n_nearest` must be less than the number of points.");
    const char *names[] = {"point", "distance", ""};
    SEXP result = PROTECT(Rf_mkNamed(VECSXP, names));
    int *const nearest = rn_new_integers_in(result, 0, k * n_probes);
    double *const distances = rn_new_matrix_in(result, 1, k, n_probes);
    rn_nearest_points(&context, &(rn_points){x.values, x.n_rows, x.n_columns}, chosen, n_probes, k,
                      nearest, distances);
    UNPROTECT(1);
    return result;
}

/* As max.col(x, "first"), which spends far longer on its arguments than on a small matrix. */
SEXP ffi_highest_columns(SEXP values)
{
    const rn_matrix_argument x = rn_matrix_from(values, "values");
    SEXP result = PROTECT(Rf_allocVector(INTSXP, (R_xlen_t)x.n_rows));
    for (size_t i = 0; i < x.n_rows; i++) {
        const double *const row = x.values + i;
        size_t best = 0;
        bool is_known = x.n_columns > 0;
        for (size_t j = 0; j < x.n_columns; j++) {
            is_known &= !ISNAN(row[j * x.n_rows]);
            best = row[j * x.n_rows] > row[best * x.n_rows] ? j : best;
        }
        INTEGER(result)[i] = is_known ? (int)best + 1 : NA_INTEGER;
    }
    UNPROTECT(1);
    return result;
}
