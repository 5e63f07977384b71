#include <string.h>

#include "ffi.h"
#include "outcome/concordance.h"
#include "outcome/cox.h"

/* `follow_up` has the columns time, event and stratum, in the order that rn_follow_up needs. */
static rn_follow_up follow_up_from(SEXP follow_up)
{
    const size_t n = rn_matrix_from(follow_up, "follow_up").n_rows;
    const double *const columns = rn_doubles_from(follow_up, 3 * n, "follow_up");
    return (rn_follow_up){n, columns, columns + n, columns + 2 * n};
}

static double *zeroed(double *const values, const size_t length)
{
    return length > 0 ? memset(values, 0, length * sizeof *values) : values;
}

SEXP ffi_cox_at(SEXP follow_up, SEXP terms, SEXP log_hazard, SEXP engine)
{
    const rn_context context = rn_context_from(engine);
    const rn_follow_up y = follow_up_from(follow_up);
    const size_t n = y.n_rows, q = rn_matrix_from(terms, "terms").n_columns;
    const char *names[] = {"log_likelihood", "information", "residuals", "expected", "hazard", ""};
    SEXP result = PROTECT(Rf_mkNamed(VECSXP, names));
    const rn_cox_terms out = {zeroed(rn_new_doubles_in(result, 0, 1), 1),
                              zeroed(rn_new_matrix_in(result, 1, q, q), q * q),
                              rn_new_matrix_in(result, 2, n, q), rn_new_doubles_in(result, 3, n),
                              rn_new_doubles_in(result, 4, n)};
    rn_cox_at(&context, &y, rn_doubles_from(terms, n * q, "terms"), q,
              rn_doubles_from(log_hazard, n, "log_hazard"), &out);
    UNPROTECT(1);
    return result;
}

/* `rows` are those of `values` that `follow_up` has, in its order. */
SEXP ffi_cox_screen(SEXP follow_up, SEXP values, SEXP rows, SEXP engine)
{
    const rn_context context = rn_context_from(engine);
    const rn_follow_up y = follow_up_from(follow_up);
    const rn_submatrix x = rn_submatrix_from(values, rows, R_NilValue);
    if (x.n_rows != y.n_rows)
        Rf_error("`rows` must be as many as those of `follow_up`.");
    const char *names[] = {"effect", "error", ""};
    SEXP result = PROTECT(Rf_mkNamed(VECSXP, names));
    const rn_cox_effects out = {rn_new_doubles_in(result, 0, x.n_columns),
                                rn_new_doubles_in(result, 1, x.n_columns)};
    rn_cox_screen(&context, &y, &x, &out);
    UNPROTECT(1);
    return result;
}

SEXP ffi_count_pairs(SEXP follow_up, SEXP rank, SEXP engine)
{
    const rn_context context = rn_context_from(engine);
    const rn_follow_up y = follow_up_from(follow_up);
    const size_t n = y.n_rows;
    const char *names[] = {"pairs", "agreements", ""};
    SEXP result = PROTECT(Rf_mkNamed(VECSXP, names));
    double *const pairs = zeroed(rn_new_doubles_in(result, 0, n), n);
    double *const agreements = zeroed(rn_new_doubles_in(result, 1, n), n);
    rn_count_pairs(&context, &y, rn_indices_from(rank, n, n, "rank"), pairs, agreements);
    UNPROTECT(1);
    return result;
}
