#include <limits.h>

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

SEXP ffi_cell_sums(SEXP cells, SEXP genes, SEXP terms, SEXP weights, SEXP n_terms, SEXP power,
                   SEXP engine)
{
    const rn_context context = rn_context_from(engine);
    const rn_cells x = cells_from(cells, genes);
    const rn_matrix_argument given = rn_matrix_from(weights, "weights");
    const size_t n = rn_count_from(n_terms, "n_terms");
    if (given.n_columns != x.n_cells || n > INT_MAX)
        Rf_error("`weights` must have a column for each cell.");
    const rn_cell_terms design = {rn_indices_from(terms, given.n_rows * x.n_cells, n, "terms"),
                                  given.values, given.n_rows, n};
    SEXP result = PROTECT(Rf_allocMatrix(REALSXP, (int)n, (int)x.n_genes));
    rn_cell_sums(&context, &x, &design, rn_count_from(power, "power"), REAL(result));
    UNPROTECT(1);
    return result;
}

/* Changes `total` in place, since a copy for each block would cost more than its products. The
 * caller must have made it, and must not have shared it. */
SEXP ffi_add_cell_products(SEXP cells, SEXP genes, SEXP total, SEXP engine)
{
    const rn_context context = rn_context_from(engine);
    const rn_cells x = cells_from(cells, genes);
    const rn_matrix_argument sums = rn_matrix_from(total, "total");
    if (sums.n_rows > rn_min_size(x.n_genes, RN_MOST_FIRST_GENES) || sums.n_columns != x.n_genes)
        Rf_error("`total` must have a column for each gene, and no more rows.");
    rn_add_cell_products(&context, &x, sums.n_rows, REAL(total));
    return R_NilValue;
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
