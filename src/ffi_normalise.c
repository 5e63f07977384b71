#include "common/normalise.h"
#include "ffi.h"

static const int *all_indices_from(SEXP x, const size_t limit, const char *const name)
{
    return rn_indices_from(x, (size_t)Rf_xlength(x), limit, name);
}

static rn_amount_scale scale_from(SEXP base, SEXP offset)
{
    return (rn_amount_scale){rn_number_from(base, "base"), rn_number_from(offset, "offset")};
}

SEXP ffi_column_presence(SEXP values, SEXP rows, SEXP nothing)
{
    const rn_matrix_argument x = rn_matrix_from(values, "values");
    const rn_submatrix part = {.values = x.values,
                               .stride = x.n_rows,
                               .rows = all_indices_from(rows, x.n_rows, "rows"),
                               .n_rows = (size_t)Rf_xlength(rows),
                               .n_columns = x.n_columns};
    const double least = *rn_doubles_from(nothing, 1, "nothing");
    const char *names[] = {"mean", "share", ""};
    SEXP result = PROTECT(Rf_mkNamed(VECSXP, names));
    double *const mean = rn_new_doubles_in(result, 0, x.n_columns);
    rn_column_presence(&part, least, mean, rn_new_doubles_in(result, 1, x.n_columns));
    UNPROTECT(1);
    return result;
}

SEXP ffi_row_levels(SEXP values, SEXP profile)
{
    const rn_matrix_argument x = rn_matrix_from(values, "values");
    const double *const usual = rn_doubles_from(profile, x.n_columns, "profile");
    double *const scratch = (double *)R_alloc(x.n_columns + 1, sizeof(double));
    SEXP result = PROTECT(Rf_allocVector(REALSXP, (R_xlen_t)x.n_rows));
    rn_row_levels(x.values, x.n_rows, x.n_columns, usual, scratch, REAL(result));
    UNPROTECT(1);
    return result;
}

SEXP ffi_log_amounts(SEXP values, SEXP columns, SEXP factors, SEXP prior, SEXP base, SEXP offset)
{
    const rn_matrix_argument x = rn_matrix_from(values, "values");
    const size_t n = x.n_rows, p = (size_t)Rf_xlength(columns);
    const int *const taken = all_indices_from(columns, x.n_columns, "columns");
    const double *const by_row = rn_doubles_from(factors, n, "factors");
    const double added = rn_number_from(prior, "prior");
    const rn_amount_scale scale = scale_from(base, offset);
    SEXP result = PROTECT(Rf_allocMatrix(REALSXP, (int)n, (int)p));
    for (size_t j = 0; j < p; j++)
        rn_log_amounts(x.values + (size_t)taken[j] * n, NULL, n, scale, by_row, added,
                       REAL(result) + j * n);
    UNPROTECT(1);
    return result;
}

/* Slot i of a dgCMatrix, which counts from zero. */
static const int *stored_rows_from(SEXP rows, const size_t n_rows)
{
    if (TYPEOF(rows) != INTSXP)
        Rf_error("`rows` must be integers.");
    const size_t n = (size_t)Rf_xlength(rows);
    const int *const row_of = INTEGER_RO(rows);
    for (size_t i = 0; i < n; i++)
        if ((size_t)row_of[i] >= n_rows)
            Rf_error("`rows` must be rows of the matrix.");
    return row_of;
}

SEXP ffi_stored_margins(SEXP stored, SEXP rows, SEXP starts, SEXP n_samples)
{
    const size_t n = (size_t)Rf_xlength(rows), n_rows = rn_count_from(n_samples, "n_samples");
    const int *const row_of = stored_rows_from(rows, n_rows);
    const double *const values = rn_doubles_from(stored, n, "stored");
    const int *const start_of = stored_rows_from(starts, n + 1);
    const size_t n_columns = rn_max_size((size_t)Rf_xlength(starts), 1) - 1;
    const char *names[] = {"rows", "columns", ""};
    SEXP result = PROTECT(Rf_mkNamed(VECSXP, names));
    double *const row_sums = rn_new_doubles_in(result, 0, n_rows);
    rn_sparse_margins(values, row_of, start_of, n_rows, n_columns, row_sums,
                      rn_new_doubles_in(result, 1, n_columns));
    UNPROTECT(1);
    return result;
}

SEXP ffi_log_stored(SEXP stored, SEXP rows, SEXP factors, SEXP base, SEXP offset)
{
    const size_t n = (size_t)Rf_xlength(rows), n_rows = (size_t)Rf_xlength(factors);
    const int *const row_of = stored_rows_from(rows, n_rows);
    const double *const values = rn_doubles_from(stored, n, "stored");
    const double *const by_row = rn_doubles_from(factors, n_rows, "factors");
    const rn_amount_scale scale = scale_from(base, offset);
    SEXP result = PROTECT(Rf_allocVector(REALSXP, (R_xlen_t)n));
    double *const scratch = (double *)R_alloc(n_rows * RN_LOW_COUNTS + 1, sizeof(double));
    rn_log_stored(values, row_of, n, scale, by_row, n_rows, scratch, REAL(result));
    UNPROTECT(1);
    return result;
}

SEXP ffi_rank_within_rows(SEXP values, SEXP columns, SEXP references)
{
    const rn_matrix_argument x = rn_matrix_from(values, "values");
    const rn_submatrix part = {.values = x.values,
                               .stride = x.n_rows,
                               .columns = all_indices_from(columns, x.n_columns, "columns"),
                               .n_rows = x.n_rows,
                               .n_columns = (size_t)Rf_xlength(columns)};
    const size_t n_references = (size_t)Rf_xlength(references);
    const int *const among = all_indices_from(references, x.n_columns, "references");
    double *const scratch = (double *)R_alloc(n_references + 1, sizeof(double));
    SEXP result = PROTECT(Rf_allocMatrix(REALSXP, (int)part.n_rows, (int)part.n_columns));
    rn_rank_within_rows(&part, among, n_references, scratch, REAL(result));
    UNPROTECT(1);
    return result;
}
