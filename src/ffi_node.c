#include "classify/activation.h"
#include "common/cholesky.h"
#include "ffi.h"
#include "outcome/node.h"
#include "outcome/slopes.h"

/* `nodes` has a row for each of `rows`. */
SEXP ffi_pool_for_nodes(SEXP values, SEXP rows, SEXP nodes, SEXP n_wanted, SEXP engine)
{
    const rn_context context = rn_context_from(engine);
    const rn_submatrix x = rn_submatrix_from(values, rows, R_NilValue);
    const size_t n_nodes = (size_t)Rf_ncols(nodes);
    const size_t n = rn_min_size(rn_count_from(n_wanted, "n_wanted"), x.n_columns);
    const double *const node_values = rn_doubles_from(nodes, x.n_rows * n_nodes, "nodes");
    SEXP result = PROTECT(Rf_allocMatrix(INTSXP, (int)n, (int)n_nodes));
    rn_pool_for_nodes(&context, &x, node_values, n_nodes, n, INTEGER(result));
    rn_count_from_one(INTEGER(result), n * n_nodes);
    UNPROTECT(1);
    return result;
}

SEXP ffi_standardise_markers(SEXP values, SEXP rows, SEXP columns, SEXP engine)
{
    const rn_context context = rn_context_from(engine);
    const rn_submatrix x = rn_submatrix_from(values, rows, columns);
    if (x.n_rows < 2)
        Rf_error("`rows` must be two or more.");
    const char *names[] = {"scaling", "mean", "sd", "standard", ""};
    SEXP result = PROTECT(Rf_mkNamed(VECSXP, names));
    const rn_standard_markers out = {rn_new_matrix_in(result, 0, RN_SCALING_LENGTH, x.n_columns),
                                     rn_new_doubles_in(result, 1, x.n_columns),
                                     rn_new_doubles_in(result, 2, x.n_columns),
                                     rn_new_matrix_in(result, 3, x.n_rows, x.n_columns)};
    rn_standardise_markers(&context, &x, &out);
    UNPROTECT(1);
    return result;
}

SEXP ffi_forward_to_node(SEXP standard, SEXP with_node, SEXP ridge, SEXP n_first, SEXP n_wanted,
                         SEXP engine)
{
    const rn_context context = rn_context_from(engine);
    const rn_matrix_argument x = rn_matrix_from(standard, "standard");
    const rn_node_moments moments = {x.values,
                                     rn_doubles_from(with_node, x.n_columns, "with_node"),
                                     rn_number_from(ridge, "ridge"),
                                     x.n_rows,
                                     x.n_columns,
                                     rn_count_from(n_first, "n_first")};
    const size_t n = rn_min_size(rn_count_from(n_wanted, "n_wanted"), x.n_columns);
    SEXP taken = PROTECT(Rf_allocVector(INTSXP, (R_xlen_t)n));
    rn_forward_to_node(&context, &moments, n, INTEGER(taken));
    rn_count_from_one(INTEGER(taken), n);
    UNPROTECT(1);
    return taken;
}

/* Solves (square + ridge I) x = right. */
SEXP ffi_ridge_solve(SEXP square, SEXP ridge, SEXP right, SEXP engine)
{
    const rn_context context = rn_context_from(engine);
    const size_t n = (size_t)Rf_xlength(right);
    SEXP result = PROTECT(Rf_allocVector(REALSXP, (R_xlen_t)n));
    rn_ridge_solve(&context, rn_doubles_from(square, n * n, "square"), n,
                   rn_number_from(ridge, "ridge"), rn_doubles_from(right, n, "right"),
                   REAL(result));
    UNPROTECT(1);
    return result;
}

/* `subject` is NULL, or numbers up to that of the rows. */
SEXP ffi_fit_slopes(SEXP values, SEXP terms, SEXP subject, SEXP engine)
{
    const rn_context context = rn_context_from(engine);
    const rn_matrix_argument x = rn_matrix_from(values, "values");
    const size_t n = x.n_rows, p = x.n_columns, n_terms = rn_matrix_from(terms, "terms").n_columns;
    const rn_slope_design design = {
        rn_doubles_from(terms, n * n_terms, "terms"),
        Rf_isNull(subject) ? NULL : rn_indices_from(subject, n, n, "subject"), n, n_terms};
    const char *names[] = {"slope", "unscaled", "squares", "df", "robust", "n_subjects", ""};
    SEXP result = PROTECT(Rf_mkNamed(VECSXP, names));
    const rn_slopes out = {rn_new_doubles_in(result, 0, p), rn_new_doubles_in(result, 1, p),
                           rn_new_doubles_in(result, 2, p), rn_new_doubles_in(result, 3, p),
                           rn_new_doubles_in(result, 4, p), rn_new_doubles_in(result, 5, p)};
    rn_fit_slopes(&context, &design, x.values, p, &out);
    UNPROTECT(1);
    return result;
}
