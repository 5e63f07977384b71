#include <string.h>

#include "common/basis.h"
#include "common/folds.h"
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
