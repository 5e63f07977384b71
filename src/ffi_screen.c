#include "classify/screen.h"
#include "ffi.h"

/* `labellings` has a row for each of `rows`: the true classes, then their permutations. */
SEXP ffi_screen_by_rank(SEXP values, SEXP rows, SEXP labellings, SEXP n_classes, SEXP engine)
{
    const rn_context context = rn_context_from(engine);
    const rn_matrix_argument matrix = rn_matrix_from(values, "values");
    const size_t n_rows = (size_t)Rf_xlength(rows),
                 n_groups = rn_count_from(n_classes, "n_classes");
    const size_t n_labellings = rn_max_size((size_t)Rf_ncols(labellings), 1);
    const rn_submatrix x = {.values = matrix.values,
                            .stride = matrix.n_rows,
                            .rows = rn_indices_from(rows, n_rows, matrix.n_rows, "rows"),
                            .n_rows = n_rows,
                            .n_columns = matrix.n_columns};
    const rn_labellings labels = {
        rn_indices_from(labellings, n_rows * n_labellings, n_groups, "labellings"), n_labellings,
        n_groups};

    const char *names[] = {"statistic", "p_value", "ties", ""};
    SEXP result = PROTECT(Rf_mkNamed(VECSXP, names));
    const rn_rank_screen out = {rn_new_matrix_in(result, 0, x.n_columns, n_groups),
                                rn_new_matrix_in(result, 1, x.n_columns, n_groups),
                                rn_new_doubles_in(result, 2, x.n_columns)};
    rn_screen_by_rank(&context, &x, &labels, &out);
    UNPROTECT(1);
    return result;
}

SEXP ffi_take_turns(SEXP ranking, SEXP n_wanted, SEXP engine)
{
    const rn_context context = rn_context_from(engine);
    const size_t n_columns = (size_t)Rf_nrows(ranking);
    const size_t n_classes = rn_max_size((size_t)Rf_ncols(ranking), 1);
    const int *const choices =
        rn_indices_from(ranking, n_columns * n_classes, n_columns, "ranking");
    const size_t n = rn_min_size(rn_count_from(n_wanted, "n_wanted"), n_columns);

    const char *names[] = {"column", "class", ""};
    SEXP result = PROTECT(Rf_mkNamed(VECSXP, names));
    int *const column = rn_new_integers_in(result, 0, n);
    int *const named_by = rn_new_integers_in(result, 1, n);
    rn_take_turns(&context, choices, n_columns, n_classes, n, column, named_by);
    for (size_t i = 0; i < n; i++) {
        column[i]++;
        named_by[i]++;
    }
    UNPROTECT(1);
    return result;
}
