#include "ffi.h"
#include "network/activity.h"

/* A double matrix or a dgCMatrix. */
static rn_columns columns_from(SEXP x, const char *const name)
{
    if (!Rf_isS4(x)) {
        const rn_matrix_argument dense = rn_matrix_from(x, name);
        return (rn_columns){dense.values, NULL, NULL, dense.n_rows, dense.n_columns};
    }
    SEXP shape = R_do_slot(x, Rf_install("Dim")), starts = R_do_slot(x, Rf_install("p"));
    SEXP rows = R_do_slot(x, Rf_install("i")), values = R_do_slot(x, Rf_install("x"));
    bool valid = TYPEOF(shape) == INTSXP && XLENGTH(shape) == 2 && INTEGER_ELT(shape, 0) >= 0 &&
                 INTEGER_ELT(shape, 1) >= 0 && TYPEOF(starts) == INTSXP &&
                 XLENGTH(starts) - 1 == INTEGER_ELT(shape, 1) && TYPEOF(rows) == INTSXP;
    if (!valid)
        Rf_error("`%s` must be a dgCMatrix.", name);
    const size_t n_stored = (size_t)XLENGTH(rows);
    const rn_columns sparse = {rn_doubles_from(values, n_stored, name), INTEGER_RO(rows),
                               INTEGER_RO(starts), (size_t)INTEGER_ELT(shape, 0),
                               (size_t)INTEGER_ELT(shape, 1)};
    valid = sparse.starts[0] == 0 && (size_t)sparse.starts[sparse.n_columns] == n_stored;
    for (size_t j = 0; j < sparse.n_columns; j++)
        valid &= sparse.starts[j] <= sparse.starts[j + 1];
    for (size_t k = 0; k < n_stored; k++)
        valid &= (size_t)sparse.rows[k] < sparse.n_rows;
    if (!valid)
        Rf_error("`%s` is not a valid sparse matrix.", name);
    return sparse;
}

SEXP ffi_column_levels(SEXP values, SEXP engine)
{
    const rn_context context = rn_context_from(engine);
    const rn_columns x = columns_from(values, "values");
    const char *names[] = {"centre", "spread", "n_zeros", ""};
    SEXP result = PROTECT(Rf_mkNamed(VECSXP, names));
    rn_column_levels(&context, &x, rn_new_doubles_in(result, 0, x.n_columns),
                     rn_new_doubles_in(result, 1, x.n_columns),
                     rn_new_doubles_in(result, 2, x.n_columns));
    UNPROTECT(1);
    return result;
}

SEXP ffi_regulator_activity(SEXP values, SEXP centre, SEXP scale, SEXP covariate, SEXP regulons,
                            SEXP engine)
{
    const rn_context context = rn_context_from(engine);
    const rn_columns x = columns_from(values, "values"), sets = columns_from(regulons, "regulons");
    if (sets.n_rows != x.n_columns)
        Rf_error("`regulons` must have a row for each gene.");
    const rn_gene_scale genes = {rn_doubles_from(centre, x.n_columns, "centre"),
                                 rn_doubles_from(scale, x.n_columns, "scale"),
                                 rn_doubles_from(covariate, x.n_columns, "covariate")};
    SEXP activity = PROTECT(Rf_allocMatrix(REALSXP, (int)x.n_rows, (int)sets.n_columns));
    rn_regulator_activity(&context, &x, &genes, &sets, REAL(activity));
    UNPROTECT(1);
    return activity;
}
