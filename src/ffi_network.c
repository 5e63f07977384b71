#include "common/cholesky.h"
#include "ffi.h"
#include "network/columns.h"
#include "network/gene_scores.h"
#include "network/regulators.h"

SEXP ffi_gene_scores(SEXP values, SEXP genes, SEXP n_measured, SEXP table, SEXP basis,
                     SEXP wild_ratio, SEXP engine)
{
    const rn_context context = rn_context_from(engine);
    const rn_matrix_argument x = rn_matrix_from(values, "values");
    const rn_matrix_argument q = rn_matrix_from(basis, "basis");
    if (q.n_rows != x.n_rows || x.n_rows < 2)
        Rf_error("`values` and `basis` must have the same samples, and at least two.");
    const size_t n_genes = (size_t)Rf_xlength(genes);
    rn_indices_from(n_measured, n_genes, x.n_rows, "n_measured");
    const rn_gene_table input = {
        .x = {.values = x.values,
              .stride = x.n_rows,
              .columns = rn_indices_from(genes, n_genes, x.n_columns, "genes"),
              .n_rows = x.n_rows,
              .n_columns = n_genes},
        .n_measured = INTEGER_RO(n_measured),
        .table = rn_doubles_from(table, x.n_rows, "table"),
        .basis = q.values,
        .n_basis = q.n_columns,
        .wild_ratio = rn_number_from(wild_ratio, "wild_ratio")};
    const char *names[] = {"scores", "levels", "tie_correction", "skewness", "is_wild", ""};
    SEXP result = PROTECT(Rf_mkNamed(VECSXP, names));
    const rn_gene_scores out = {.scores = rn_new_matrix_in(result, 0, x.n_rows, n_genes),
                                .levels = rn_new_matrix_in(result, 1, x.n_rows, n_genes),
                                .tie_correction = rn_new_doubles_in(result, 2, n_genes),
                                .skewness = rn_new_doubles_in(result, 3, n_genes),
                                .is_wild = rn_new_integers_in(result, 4, n_genes)};
    rn_score_genes(&context, &input, &out);
    UNPROTECT(1);
    return result;
}

SEXP ffi_pair_products(SEXP left, SEXP right, SEXP first, SEXP second, SEXP engine)
{
    const rn_context context = rn_context_from(engine);
    const rn_matrix_argument a = rn_matrix_from(left, "left"), b = rn_matrix_from(right, "right");
    if (a.n_rows != b.n_rows)
        Rf_error("`left` and `right` must have the same rows.");
    const size_t n_pairs = (size_t)Rf_xlength(first);
    SEXP result = PROTECT(Rf_allocVector(REALSXP, (R_xlen_t)n_pairs));
    rn_pair_products(&context, a.values, b.values, a.n_rows,
                     rn_indices_from(first, n_pairs, a.n_columns, "first"),
                     rn_indices_from(second, n_pairs, b.n_columns, "second"), n_pairs,
                     REAL(result));
    UNPROTECT(1);
    return result;
}

SEXP ffi_mix_columns(SEXP start, SEXP own, SEXP values, SEXP parts, SEXP weights, SEXP engine)
{
    const rn_context context = rn_context_from(engine);
    const rn_matrix_argument first = rn_matrix_from(start, "start");
    const rn_matrix_argument x = rn_matrix_from(values, "values");
    const rn_matrix_argument w = rn_matrix_from(weights, "weights");
    if (x.n_rows != first.n_rows || w.n_columns != first.n_columns)
        Rf_error("`start` must have the rows of `values` and the columns of `weights`.");
    const rn_mixture mixture = {
        .start = first.values,
        .own = rn_doubles_from(own, w.n_columns, "own"),
        .x = x.values,
        .weights = w.values,
        .parts = rn_indices_from(parts, w.n_rows * w.n_columns, x.n_columns, "parts"),
        .depth = x.n_rows,
        .n_parts = w.n_rows,
        .n_columns = w.n_columns};
    SEXP result = PROTECT(Rf_allocMatrix(REALSXP, (int)x.n_rows, (int)w.n_columns));
    rn_mix_columns(&context, &mixture, REAL(result));
    UNPROTECT(1);
    return result;
}

SEXP ffi_gram(SEXP values, SEXP of_rows, SEXP engine)
{
    const rn_context context = rn_context_from(engine);
    const rn_matrix_argument x = rn_matrix_from(values, "values");
    const bool by_row = rn_flag_from(of_rows, "of_rows");
    const int size = (int)(by_row ? x.n_rows : x.n_columns);
    SEXP result = PROTECT(Rf_allocMatrix(REALSXP, size, size));
    rn_gram(&context, &(rn_scaled_matrix){x.values, x.n_rows, x.n_columns, NULL, NULL}, by_row,
            REAL(result));
    UNPROTECT(1);
    return result;
}

SEXP ffi_half_solve(SEXP square, SEXP values, SEXP engine)
{
    const rn_context context = rn_context_from(engine);
    const rn_matrix_argument a = rn_matrix_from(square, "square");
    const rn_matrix_argument b = rn_matrix_from(values, "values");
    if (a.n_rows != a.n_columns || a.n_rows != b.n_rows)
        Rf_error("`square` must have a row and a column for each row of `values`.");
    SEXP result = PROTECT(Rf_allocMatrix(REALSXP, (int)b.n_rows, (int)b.n_columns));
    rn_half_solve(&context, a.values, a.n_rows, b.values, b.n_columns, REAL(result));
    UNPROTECT(1);
    return result;
}

static const int *shortlists_from(const rn_context *const context, SEXP genes, const size_t n_genes,
                                  const size_t n_regulators)
{
    const size_t n_slots = n_genes * RN_SHORTLIST;
    if (TYPEOF(genes) != INTSXP || (size_t)XLENGTH(genes) != n_slots)
        Rf_error("`shortlists` must hold %d integers for each gene.", RN_SHORTLIST);
    const int *const given = INTEGER_RO(genes);
    int *const shortlists = RN_NEW(context, int, n_slots);
    for (size_t slot = 0; slot < n_slots; slot++) {
        if (given[slot] != NA_INTEGER && (given[slot] < 1 || (size_t)given[slot] > n_regulators))
            Rf_error("`shortlists` must hold numbers of regulators, or NA.");
        shortlists[slot] = given[slot] == NA_INTEGER ? -1 : given[slot] - 1;
    }
    return shortlists;
}

/* `rules` holds df, g, in_degree, evenness and rounds. */
SEXP ffi_regulator_probabilities(SEXP scores, SEXP are_correlations, SEXP shortlists, SEXP log_odds,
                                 SEXP n_regulators, SEXP rules, SEXP engine)
{
    const rn_context context = rn_context_from(engine);
    const rn_matrix_argument z = rn_matrix_from(scores, "scores");
    const bool look_up = rn_flag_from(are_correlations, "are_correlations");
    const size_t n_first = rn_count_from(n_regulators, "n_regulators");
    const double *const rule = rn_doubles_from(rules, 3, "rules");
    if (n_first > z.n_columns || (look_up && n_first > z.n_rows) || !(rule[2] >= 1))
        Rf_error("`scores` must hold every regulator, and there must be a round.");
    const rn_regulator_model model = {
        .scores = z.values,
        .are_correlations = look_up,
        .n_samples = z.n_rows,
        .n_genes = z.n_columns,
        .n_regulators = n_first,
        .shortlists = shortlists_from(&context, shortlists, z.n_columns, n_first),
        .log_odds = rn_doubles_from(log_odds, z.n_columns * RN_SHORTLIST, "log_odds"),
        .df = rule[0],
        .g = rule[1],
        .rounds = (size_t)rule[2]};
    SEXP result = PROTECT(Rf_allocVector(REALSXP, XLENGTH(shortlists)));
    rn_regulator_probabilities(&context, &model, REAL(result));
    UNPROTECT(1);
    return result;
}
