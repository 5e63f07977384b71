#include <string.h>

#include "ffi.h"
#include "network/rotations.h"

static double *zeros_in(SEXP list, const R_xlen_t index, const size_t n_rows,
                        const size_t n_columns)
{
    double *const values = rn_new_matrix_in(list, index, n_rows, n_columns);
    memset(values, 0, n_rows * n_columns * sizeof *values);
    return values;
}

SEXP ffi_count_rotated(SEXP contrasts, SEXP strength, SEXP first, SEXP second, SEXP directions,
                       SEXP rank, SEXP n_genes, SEXP n_bins, SEXP engine)
{
    const rn_context context = rn_context_from(engine);
    const rn_matrix_argument x = rn_matrix_from(contrasts, "contrasts");
    const rn_matrix_argument along = rn_matrix_from(directions, "directions");
    const size_t width = rn_count_from(rank, "rank"), genes = rn_count_from(n_genes, "n_genes");
    const size_t bins = rn_count_from(n_bins, "n_bins");
    if (width == 0 || along.n_rows < width || along.n_columns != x.n_rows || bins * genes == 0)
        Rf_error("There must be genes, bins, and `directions` among the `contrasts`.");
    const rn_rotation_test test = {.contrasts = x.values,
                                   .strength = rn_doubles_from(strength, x.n_columns, "strength"),
                                   .first = rn_indices_from(first, x.n_columns, genes, "first"),
                                   .second = rn_indices_from(second, x.n_columns, genes, "second"),
                                   .directions = along.values,
                                   .depth = x.n_rows,
                                   .rank = width,
                                   .n_pairs = x.n_columns,
                                   .n_labellings = along.n_rows / width,
                                   .n_genes = genes,
                                   .n_bins = bins};
    const char *names[] = {"counts", "evidence", "shares", ""};
    SEXP result = PROTECT(Rf_mkNamed(VECSXP, names));
    double *const counts = zeros_in(result, 0, bins, test.n_labellings);
    double *const evidence = zeros_in(result, 1, test.n_labellings, genes);
    rn_count_rotated(&context, &test, counts, evidence, rn_new_doubles_in(result, 2, test.n_pairs));
    UNPROTECT(1);
    return result;
}
