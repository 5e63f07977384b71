#include "common/preparation.h"
#include "common/robust_residuals.h"
#include "ffi.h"

/* `classes` is sorted, and holds the class of each of `rows`. */
SEXP ffi_summarise_columns(SEXP values, SEXP rows, SEXP columns, SEXP classes, SEXP n_classes)
{
    const rn_submatrix x = rn_submatrix_from(values, rows, columns);
    const size_t n_groups = rn_count_from(n_classes, "n_classes"), p = x.n_columns;
    const int *const class_of = rn_indices_from(classes, x.n_rows, n_groups, "classes");
    int *const sizes = (int *)S_alloc((long)n_groups, sizeof(int));
    for (size_t i = 0; i < x.n_rows; i++)
        sizes[class_of[i]]++;

    const char *names[] = {"observed", "mean",        "sd",           "low_mean",
                           "low_sd",   "nonnegative", "flat_classes", ""};
    SEXP result = PROTECT(Rf_mkNamed(VECSXP, names));
    const rn_column_summaries out = {.observed = rn_new_integers_in(result, 0, n_groups * p),
                                     .mean = rn_new_doubles_in(result, 1, p),
                                     .sd = rn_new_doubles_in(result, 2, p),
                                     .low_mean = rn_new_doubles_in(result, 3, p),
                                     .low_sd = rn_new_doubles_in(result, 4, p),
                                     .nonnegative = rn_new_integers_in(result, 5, p),
                                     .flat_classes = rn_new_integers_in(result, 6, p)};
    rn_summarise_columns(&x, sizes, n_groups, &out);
    UNPROTECT(1);
    return result;
}

SEXP ffi_prepare_columns(SEXP values, SEXP rows, SEXP columns, SEXP fill, SEXP design, SEXP effect)
{
    const rn_submatrix x = rn_submatrix_from(values, rows, columns);
    const size_t n_terms = Rf_isNull(design) ? 0 : rn_matrix_from(design, "design").n_columns;
    const double *const fills = rn_doubles_from(fill, x.n_columns, "fill");
    const double *const terms =
        n_terms == 0 ? NULL : rn_doubles_from(design, x.n_rows * n_terms, "design");
    const double *const slopes =
        n_terms == 0 ? NULL : rn_doubles_from(effect, n_terms * x.n_columns, "effect");

    SEXP result = PROTECT(Rf_allocMatrix(REALSXP, (int)x.n_rows, (int)x.n_columns));
    rn_prepare_columns(&x, fills, terms, slopes, n_terms, REAL(result));
    UNPROTECT(1);
    return result;
}

SEXP ffi_project_columns(SEXP values, SEXP rows, SEXP columns, SEXP basis, SEXP engine)
{
    const rn_submatrix x = rn_submatrix_from(values, rows, columns);
    const size_t n_terms = rn_matrix_from(basis, "basis").n_columns;
    const double *const terms = rn_doubles_from(basis, x.n_rows * n_terms, "basis");
    double *const scratch = (double *)R_alloc(x.n_rows + 1, sizeof(double));

    const char *names[] = {"products", "squares", ""};
    SEXP result = PROTECT(Rf_mkNamed(VECSXP, names));
    double *const products = rn_new_matrix_in(result, 0, n_terms, x.n_columns);
    double *const squares = rn_new_doubles_in(result, 1, x.n_columns);
    rn_project_columns(rn_context_from(engine).isa, &x, terms, n_terms, scratch, products, squares);
    UNPROTECT(1);
    return result;
}

SEXP ffi_column_fences(SEXP values, SEXP rows, SEXP columns, SEXP engine)
{
    const rn_submatrix x = rn_submatrix_from(values, rows, columns);
    double *const scratch = (double *)R_alloc(x.n_rows + 1, sizeof(double));
    const char *names[] = {"low", "high", ""};
    SEXP result = PROTECT(Rf_mkNamed(VECSXP, names));
    double *const low = rn_new_doubles_in(result, 0, x.n_columns);
    double *const high = rn_new_doubles_in(result, 1, x.n_columns);
    rn_column_fences(rn_context_from(engine).isa, &x, scratch, low, high);
    UNPROTECT(1);
    return result;
}

SEXP ffi_fill_by_fit(SEXP values, SEXP rows, SEXP columns, SEXP basis, SEXP engine)
{
    const rn_submatrix x = rn_submatrix_from(values, rows, columns);
    const size_t n_terms = rn_matrix_from(basis, "basis").n_columns;
    const double *const terms = rn_doubles_from(basis, x.n_rows * n_terms, "basis");
    double *const scratch = (double *)R_alloc(n_terms + 1, sizeof(double));
    SEXP result = PROTECT(Rf_allocMatrix(REALSXP, (int)x.n_rows, (int)x.n_columns));
    rn_fill_by_fit(rn_context_from(engine).isa, &x, terms, n_terms, scratch, REAL(result));
    UNPROTECT(1);
    return result;
}

SEXP ffi_huber_residuals(SEXP values, SEXP basis, SEXP engine)
{
    const rn_context context = rn_context_from(engine);
    const rn_matrix_argument x = rn_matrix_from(values, "values");
    const rn_matrix_argument q = rn_matrix_from(basis, "basis");
    if (q.n_rows != x.n_rows)
        Rf_error("`values` and `basis` must have the same samples.");
    SEXP result = PROTECT(Rf_duplicate(values));
    rn_robust_residuals(&context, q.values, q.n_columns, REAL(result), x.n_rows, x.n_columns);
    UNPROTECT(1);
    return result;
}
