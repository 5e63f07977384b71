#include <string.h>

#include "common/basis.h"
#include "common/folds.h"
#include "common/gap_systems.h"
#include "ffi.h"

/* Orthonormal columns that span the `terms`, in their order. */
SEXP ffi_orthonormal_basis(SEXP terms, SEXP engine)
{
    const rn_context context = rn_context_from(engine);
    const rn_matrix_argument x = rn_matrix_from(terms, "terms");
    const size_t n = x.n_rows;
    rn_basis basis = {context.isa, RN_NEW(&context, double, (n * x.n_columns)), n, 0};
    for (size_t k = 0; k < x.n_columns && basis.rank < n; k++) {
        memcpy(basis.columns + basis.rank * n, x.values + k * n, n * sizeof(double));
        rn_extend_basis(&basis);
        context.poll();
    }
    SEXP result = PROTECT(Rf_allocMatrix(REALSXP, (int)n, (int)basis.rank));
    if (basis.rank > 0)
        memcpy(REAL(result), basis.columns, n * basis.rank * sizeof(double));
    UNPROTECT(1);
    return result;
}

/* `counts` is subjects by classes, and `order` has each subject once. */
SEXP ffi_deal_folds(SEXP counts, SEXP order, SEXP n_folds, SEXP engine)
{
    const rn_context context = rn_context_from(engine);
    if (TYPEOF(counts) != INTSXP || !Rf_isMatrix(counts))
        Rf_error("`counts` must be an integer matrix.");
    const size_t n = (size_t)Rf_nrows(counts), folds = rn_count_from(n_folds, "n_folds");
    const rn_subjects subjects = {INTEGER_RO(counts), n, (size_t)Rf_ncols(counts)};
    const int *const turns = rn_indices_from(order, n, n, "order");
    SEXP result = PROTECT(Rf_allocVector(INTSXP, (R_xlen_t)n));
    rn_deal_folds(&context, &subjects, turns, rn_max_size(folds, 1), INTEGER(result));
    rn_count_from_one(INTEGER(result), n);
    UNPROTECT(1);
    return result;
}

SEXP ffi_solve_gap_systems(SEXP precision, SEXP is_absent, SEXP values, SEXP engine)
{
    const rn_context context = rn_context_from(engine);
    const rn_matrix_argument b = rn_matrix_from(values, "values");
    const size_t n = b.n_rows, p = b.n_columns;
    if (TYPEOF(is_absent) != LGLSXP || (size_t)XLENGTH(is_absent) != n * p)
        Rf_error("`is_absent` must have a flag for each of the `values`.");
    const rn_gap_systems systems = {rn_doubles_from(precision, p * p, "precision"),
                                    LOGICAL_RO(is_absent), n, p};
    const char *names[] = {"solved", "half_log_det", ""};
    SEXP result = PROTECT(Rf_mkNamed(VECSXP, names));
    double *const solved = rn_new_matrix_in(result, 0, n, p);
    if (n * p > 0)
        memcpy(solved, b.values, n * p * sizeof(double));
    rn_solve_gap_systems(&context, &systems, solved, rn_new_doubles_in(result, 1, n));
    UNPROTECT(1);
    return result;
}
