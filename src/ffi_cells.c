#include "ffi.h"
#include "network/cells.h"

static SEXP slot(SEXP matrix, const char *const name, const int type)
{
    SEXP value = R_do_slot(matrix, Rf_install(name));
    if (TYPEOF(value) != type)
        Rf_error("`cells` must be a dgCMatrix.");
    return value;
}

/* Some `genes` of a dgCMatrix, whose row numbers are checked since they index memory. */
static rn_cells cells_from(SEXP cells, SEXP genes)
{
    SEXP shape = slot(cells, "Dim", INTSXP), starts = slot(cells, "p", INTSXP);
    SEXP rows = slot(cells, "i", INTSXP), values = slot(cells, "x", REALSXP);
    if (XLENGTH(shape) != 2 || XLENGTH(starts) < 1 || XLENGTH(rows) != XLENGTH(values))
        Rf_error("`cells` must be a dgCMatrix.");
    const size_t n_genes = (size_t)Rf_xlength(genes);
    const int n_cells = INTEGER_RO(shape)[0];
    const rn_cells x = {
        INTEGER_RO(starts), INTEGER_RO(rows),
        REAL_RO(values),    rn_indices_from(genes, n_genes, (size_t)XLENGTH(starts) - 1, "genes"),
        (size_t)n_cells,    n_genes};
    for (size_t gene = 0; gene < n_genes; gene++) {
        const int from = x.starts[x.columns[gene]], to = x.starts[x.columns[gene] + 1];
        if (from < 0 || to < from || to > XLENGTH(rows))
            Rf_error("The columns of `cells` must lie within its values.");
        bool valid = from == to || (x.rows[from] >= 0 && x.rows[to - 1] < n_cells);
        for (int k = from + 1; k < to; k++)
            valid &= x.rows[k - 1] < x.rows[k];
        if (!valid)
            Rf_error("The rows of `cells` must rise within each column.");
    }
    return x;
}

SEXP ffi_cell_sums(SEXP cells, SEXP genes, SEXP basis, SEXP engine)
{
    const rn_context context = rn_context_from(engine);
    const rn_cells x = cells_from(cells, genes);
    const rn_matrix_argument q = rn_matrix_from(basis, "basis");
    if (q.n_rows != x.n_cells)
        Rf_error("`basis` must have a row for each cell.");
    SEXP result = PROTECT(Rf_allocMatrix(REALSXP, (int)q.n_columns + 2, (int)x.n_genes));
    rn_cell_sums(&context, &x, q.values, q.n_columns, REAL(result));
    UNPROTECT(1);
    return result;
}

SEXP ffi_cell_correlations(SEXP cells, SEXP genes, SEXP n_first, SEXP fitted, SEXP scale,
                           SEXP engine)
{
    const rn_context context = rn_context_from(engine);
    const rn_cells x = cells_from(cells, genes);
    const size_t n_rows = rn_count_from(n_first, "n_first");
    if (n_rows > rn_min_size(x.n_genes, RN_MOST_FIRST_GENES) || x.n_cells == 0)
        Rf_error("There must be cells, and at least `n_first` genes.");
    const rn_matrix_argument fit = rn_matrix_from(fitted, "fitted");
    if (fit.n_rows != x.n_genes)
        Rf_error("`fitted` must have a row for each gene.");
    const rn_cell_levels levels = {fit.values, rn_doubles_from(scale, x.n_genes, "scale"),
                                   fit.n_columns};
    SEXP result = PROTECT(Rf_allocMatrix(REALSXP, (int)n_rows, (int)x.n_genes));
    rn_cell_correlations(&context, &x, &levels, n_rows, REAL(result));
    UNPROTECT(1);
    return result;
}

SEXP ffi_cell_power(SEXP cells, SEXP genes, SEXP vectors, SEXP engine)
{
    const rn_context context = rn_context_from(engine);
    const rn_cells x = cells_from(cells, genes);
    const double *const v = rn_doubles_from(vectors, x.n_genes * RN_COMPONENTS, "vectors");
    SEXP result = PROTECT(Rf_allocMatrix(REALSXP, RN_COMPONENTS, (int)x.n_genes));
    rn_cell_power(&context, &x, v, REAL(result));
    UNPROTECT(1);
    return result;
}
