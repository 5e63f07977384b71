#include <limits.h>
#include <math.h>

#include "ffi.h"

rn_matrix_argument rn_matrix_from(SEXP x, const char *const name)
{
    if (TYPEOF(x) != REALSXP || !Rf_isMatrix(x))
        Rf_error("`%s` must be a double matrix.", name);
    return (rn_matrix_argument){REAL_RO(x), (size_t)Rf_nrows(x), (size_t)Rf_ncols(x)};
}

const double *rn_doubles_from(SEXP x, const size_t length, const char *const name)
{
    if (TYPEOF(x) != REALSXP || (size_t)XLENGTH(x) != length)
        Rf_error("`%s` must hold %.0f doubles.", name, (double)length);
    return REAL_RO(x);
}

double rn_number_from(SEXP x, const char *const name)
{
    if ((TYPEOF(x) != REALSXP && TYPEOF(x) != INTSXP) || XLENGTH(x) != 1 || ISNAN(Rf_asReal(x)))
        Rf_error("`%s` must be one number.", name);
    return Rf_asReal(x);
}

size_t rn_count_from(SEXP x, const char *const name)
{
    const double value = rn_number_from(x, name);
    if (value < 0 || value > 0x1p53 || value != floor(value))
        Rf_error("`%s` must be a count.", name);
    return (size_t)value;
}

bool rn_flag_from(SEXP x, const char *const name)
{
    if (TYPEOF(x) != LGLSXP || XLENGTH(x) != 1 || LOGICAL_ELT(x, 0) == NA_LOGICAL)
        Rf_error("`%s` must be TRUE or FALSE.", name);
    return LOGICAL_ELT(x, 0) != 0;
}

const int *rn_indices_from(SEXP x, const size_t length, const size_t limit, const char *const name)
{
    if (TYPEOF(x) != INTSXP || (size_t)XLENGTH(x) != length)
        Rf_error("`%s` must hold %.0f integers.", name, (double)length);
    const int *const given = INTEGER_RO(x);
    int *const indices = (int *)R_alloc(length + 1, sizeof(int));
    for (size_t i = 0; i < length; i++) {
        if (given[i] < 1 || (size_t)given[i] > limit)
            Rf_error("`%s` must lie between 1 and %.0f.", name, (double)limit);
        indices[i] = given[i] - 1;
    }
    return indices;
}

void rn_count_from_one(int *const indices, const size_t length)
{
    for (size_t i = 0; i < length; i++)
        indices[i]++;
}

rn_submatrix rn_submatrix_from(SEXP values, SEXP rows, SEXP columns)
{
    const rn_matrix_argument x = rn_matrix_from(values, "values");
    const size_t n_rows = (size_t)Rf_xlength(rows);
    const bool has_all = Rf_isNull(columns);
    const size_t n_columns = has_all ? x.n_columns : (size_t)Rf_xlength(columns);
    return (rn_submatrix){
        .values = x.values,
        .stride = x.n_rows,
        .rows = rn_indices_from(rows, n_rows, x.n_rows, "rows"),
        .columns = has_all ? NULL : rn_indices_from(columns, n_columns, x.n_columns, "columns"),
        .n_rows = n_rows,
        .n_columns = n_columns};
}

double *rn_new_doubles_in(SEXP list, const R_xlen_t index, const size_t length)
{
    return REAL(SET_VECTOR_ELT(list, index, Rf_allocVector(REALSXP, (R_xlen_t)length)));
}

int *rn_new_integers_in(SEXP list, const R_xlen_t index, const size_t length)
{
    return INTEGER(SET_VECTOR_ELT(list, index, Rf_allocVector(INTSXP, (R_xlen_t)length)));
}

double *rn_new_matrix_in(SEXP list, const R_xlen_t index, const size_t n_rows,
                         const size_t n_columns)
{
    if (n_rows > INT_MAX || n_columns > INT_MAX)
        Rf_error("The result has too many rows or columns for an R matrix.");
    return REAL(SET_VECTOR_ELT(list, index, Rf_allocMatrix(REALSXP, (int)n_rows, (int)n_columns)));
}
