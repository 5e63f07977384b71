#include "common/spread.h"
#include "ffi.h"

SEXP ffi_most_variable(SEXP values, SEXP rows, SEXP n_wanted, SEXP engine)
{
    const rn_context context = rn_context_from(engine);
    const rn_matrix_argument x = rn_matrix_from(values, "values");
    const size_t n_rows = (size_t)Rf_xlength(rows);
    const int *const used = rn_indices_from(rows, n_rows, x.n_rows, "rows");
    const size_t n = rn_min_size(rn_count_from(n_wanted, "n_wanted"), x.n_columns);
    if (n_rows == 0 || n == 0)
        Rf_error("A row and a column are needed.");

    SEXP result = PROTECT(Rf_allocVector(INTSXP, (R_xlen_t)n));
    int *const columns = INTEGER(result);
    rn_most_variable(&context, x.values, x.n_rows, x.n_columns, used, n_rows, n, columns);
    rn_count_from_one(columns, n);
    UNPROTECT(1);
    return result;
}
