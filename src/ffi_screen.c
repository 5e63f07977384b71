#include "classify/pool.h"
#include "ffi.h"

static rn_labellings labellings_from(SEXP labellings, const size_t n_rows, const size_t n_classes,
                                     const size_t largest_code)
{
    const size_t count = rn_max_size((size_t)Rf_ncols(labellings), 1);
    return (rn_labellings){rn_indices_from(labellings, n_rows * count, largest_code, "labellings"),
                           count, n_classes};
}

/* `labellings` has a row for each of `rows`: the true classes, then their permutations. */
SEXP ffi_screen_by_rank(SEXP values, SEXP rows, SEXP labellings, SEXP n_classes, SEXP engine)
{
    const rn_context context = rn_context_from(engine);
    const rn_submatrix x = rn_submatrix_from(values, rows, R_NilValue);
    const size_t n_groups = rn_count_from(n_classes, "n_classes");
    const rn_labellings labels = labellings_from(labellings, x.n_rows, n_groups, n_groups);

    const char *names[] = {"statistic", "p_value", "ties", ""};
    SEXP result = PROTECT(Rf_mkNamed(VECSXP, names));
    const rn_rank_screen out = {rn_new_matrix_in(result, 0, x.n_columns, n_groups),
                                rn_new_matrix_in(result, 1, x.n_columns, n_groups),
                                rn_new_doubles_in(result, 2, x.n_columns)};
    rn_screen_by_rank(&context, &x, &labels, &out);
    UNPROTECT(1);
    return result;
}

/* A code of n_classes + 1 in `labellings` holds a row out. */
SEXP ffi_pool_markers(SEXP values, SEXP rows, SEXP labellings, SEXP n_classes, SEXP n_by_level,
                      SEXP n_by_spread, SEXP keeps_ranks, SEXP engine)
{
    const rn_context context = rn_context_from(engine);
    const rn_submatrix x = rn_submatrix_from(values, rows, R_NilValue);
    const size_t n_groups = rn_max_size(rn_count_from(n_classes, "n_classes"), 1);
    const rn_labellings labels = labellings_from(labellings, x.n_rows, n_groups, n_groups + 1);
    const size_t n_level = rn_min_size(rn_count_from(n_by_level, "n_by_level"), x.n_columns),
                 n_spread = rn_min_size(rn_count_from(n_by_spread, "n_by_spread"), x.n_columns);

    const char *names[] = {"level", "spread", "chi_square", "ranks", ""};
    const bool has_ranks = rn_flag_from(keeps_ranks, "keeps_ranks");
    SEXP result = PROTECT(Rf_mkNamed(VECSXP, names));
    if (has_ranks)
        SET_VECTOR_ELT(result, 3, Rf_allocMatrix(INTSXP, (int)x.n_rows, (int)x.n_columns));
    const rn_marker_pools out = {n_level,
                                 n_spread,
                                 rn_new_integers_in(result, 0, n_level * labels.n_labellings),
                                 rn_new_integers_in(result, 1, n_spread * labels.n_labellings),
                                 rn_new_matrix_in(result, 2, n_spread, labels.n_labellings),
                                 has_ranks ? INTEGER(VECTOR_ELT(result, 3)) : NULL};
    rn_pool_markers(&context, &x, &labels, &out);
    rn_count_from_one(out.by_level, n_level * labels.n_labellings);
    rn_count_from_one(out.by_spread, n_spread * labels.n_labellings);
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
    rn_take_turns(&context, choices, n_columns, n_columns, n_classes, n, column, named_by);
    rn_count_from_one(column, n);
    rn_count_from_one(named_by, n);
    UNPROTECT(1);
    return result;
}
