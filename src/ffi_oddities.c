#include "common/oddities.h"
#include "ffi.h"

SEXP ffi_column_shapes(SEXP values)
{
    const rn_matrix_argument x = rn_matrix_from(values, "values");
    const char *names[] = {"n_distinct", "whole", "sorted", "range", ""};
    SEXP result = PROTECT(Rf_mkNamed(VECSXP, names));
    int *const n_distinct = rn_new_integers_in(result, 0, x.n_columns);
    int *const whole = rn_new_integers_in(result, 1, x.n_columns);
    int *const sorted = rn_new_integers_in(result, 2, x.n_columns);
    double *const range = rn_new_doubles_in(result, 3, x.n_columns);
    for (size_t j = 0; j < x.n_columns; j++) {
        const rn_column_shape shape = rn_shape_of(x.values + j * x.n_rows, x.n_rows);
        n_distinct[j] = shape.n_distinct;
        whole[j] = shape.is_whole;
        sorted[j] = shape.is_sorted;
        range[j] = shape.range;
    }
    UNPROTECT(1);
    return result;
}

SEXP ffi_column_bulks(SEXP values, SEXP n_trimmed)
{
    const rn_matrix_argument x = rn_matrix_from(values, "values");
    const size_t trimmed = rn_min_size(rn_count_from(n_trimmed, "n_trimmed"), RN_MOST_TRIMMED);
    const char *names[] = {"low", "high", "sd", "overshoot", ""};
    SEXP result = PROTECT(Rf_mkNamed(VECSXP, names));
    double *const low = rn_new_doubles_in(result, 0, x.n_columns);
    double *const high = rn_new_doubles_in(result, 1, x.n_columns);
    double *const sd = rn_new_doubles_in(result, 2, x.n_columns);
    double *const overshoot = rn_new_doubles_in(result, 3, x.n_columns);
    for (size_t j = 0; j < x.n_columns; j++) {
        const rn_column_bulk bulk = rn_bulk_of(x.values + j * x.n_rows, x.n_rows, trimmed);
        low[j] = bulk.low;
        high[j] = bulk.high;
        sd[j] = bulk.sd;
        overshoot[j] = bulk.overshoot;
    }
    UNPROTECT(1);
    return result;
}
