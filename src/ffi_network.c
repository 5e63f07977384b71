#include <limits.h>
#include <string.h>

#include "common/robust_residuals.h"
#include "common/simd/products.h"
#include "ffi_pairs.h"
#include "network/gene_scores.h"
#include "network/network_scan.h"
#include "network/regulators.h"
#include "network/ridge.h"

/* Packed matrices travel through R as raw matrices, with four rows for each of theirs. */
static SEXP new_packed(const size_t depth, const size_t n_genes)
{
    const size_t n_rows = depth * sizeof(float), n_columns = rn_round_up(n_genes, RN_PANEL);
    if (n_rows > INT_MAX || n_columns > INT_MAX)
        Rf_error("The data have too many samples or genes.");
    SEXP packed = Rf_allocMatrix(RAWSXP, (int)n_rows, (int)n_columns);
    memset(RAW(packed), 0, n_rows * n_columns);
    return packed;
}

/* `columns` is the strip's first and last gene. */
static rn_strip strip_from(SEXP packed, SEXP n_rows, SEXP columns)
{
    if (TYPEOF(packed) != RAWSXP || !Rf_isMatrix(packed) || Rf_ncols(packed) % RN_PANEL != 0)
        Rf_error("`packed` must be a packed matrix.");
    const size_t width = (size_t)Rf_ncols(packed);
    const int *const ends = rn_indices_from(columns, 2, width, "columns");
    const rn_strip strip = {(const void *)RAW(packed), (size_t)Rf_nrows(packed) / sizeof(float),
                            rn_count_from(n_rows, "n_rows"), (size_t)ends[0], (size_t)ends[1] + 1};
    if (strip.n_rows > width || strip.from >= strip.to || strip.from % RN_PANEL != 0)
        Rf_error("The strip must lie in the matrix, and start a panel.");
    return strip;
}

static const float *weights_from(const rn_context *const context, SEXP weights,
                                 const rn_strip *const strip)
{
    const size_t used = rn_max_size(strip->n_rows, strip->to);
    const double *const given =
        rn_doubles_from(weights, rn_max_size(used, (size_t)Rf_xlength(weights)), "weights");
    float *const padded = RN_NEW(context, float, rn_round_up(used, RN_PANEL));
    for (size_t gene = 0; gene < used; gene++) {
        if (!(given[gene] >= 0 && given[gene] <= 1))
            Rf_error("`weights` must lie between 0 and 1.");
        padded[gene] = (float)given[gene];
    }
    return padded;
}

SEXP ffi_robust_residuals(SEXP values, SEXP basis, SEXP engine)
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

SEXP ffi_gene_scores(SEXP values, SEXP genes, SEXP table, SEXP basis, SEXP engine)
{
    const rn_context context = rn_context_from(engine);
    const rn_matrix_argument x = rn_matrix_from(values, "values"),
                             q = rn_matrix_from(basis, "basis");
    if (q.n_rows != x.n_rows || x.n_rows < 2)
        Rf_error("`values` and `basis` must have the same samples, and at least two.");
    const size_t n_genes = (size_t)Rf_xlength(genes);
    const rn_submatrix chosen = {.values = x.values,
                                 .stride = x.n_rows,
                                 .columns = rn_indices_from(genes, n_genes, x.n_columns, "genes"),
                                 .n_rows = x.n_rows,
                                 .n_columns = n_genes};
    const char *names[] = {"scores", "fidelity", ""};
    SEXP result = PROTECT(Rf_mkNamed(VECSXP, names));
    double *const scores = rn_new_matrix_in(result, 0, x.n_rows, n_genes);
    rn_gene_scores(&context, &chosen, rn_doubles_from(table, x.n_rows, "table"), q.values,
                   q.n_columns, scores, rn_new_doubles_in(result, 1, n_genes));
    UNPROTECT(1);
    return result;
}

SEXP ffi_pair_correlations(SEXP scores, SEXP first, SEXP second, SEXP engine)
{
    const rn_context context = rn_context_from(engine);
    const rn_matrix_argument z = rn_matrix_from(scores, "scores");
    const size_t n_pairs = (size_t)Rf_xlength(first);
    SEXP result = PROTECT(Rf_allocVector(REALSXP, (R_xlen_t)n_pairs));
    rn_pair_correlations(
        &context, z.values, z.n_rows, rn_indices_from(first, n_pairs, z.n_columns, "first"),
        rn_indices_from(second, n_pairs, z.n_columns, "second"), n_pairs, REAL(result));
    UNPROTECT(1);
    return result;
}

SEXP ffi_pack_scores(SEXP scores)
{
    const rn_matrix_argument z = rn_matrix_from(scores, "scores");
    SEXP result = new_packed(z.n_rows, z.n_columns);
    float *const packed = (void *)RAW(result);
    for (size_t gene = 0; gene < z.n_columns; gene++)
        for (size_t k = 0; k < z.n_rows; k++)
            packed[rn_packed_at(z.n_rows, k, gene)] = (float)z.values[gene * z.n_rows + k];
    return result;
}

SEXP ffi_ridge_factors(SEXP scores, SEXP penalty, SEXP engine)
{
    const rn_context context = rn_context_from(engine);
    const rn_matrix_argument z = rn_matrix_from(scores, "scores");
    const size_t depth = rn_min_size(z.n_rows, z.n_columns);
    if (depth == 0 || rn_number_from(penalty, "penalty") <= 0)
        Rf_error("`scores` must not be empty, and `penalty` must be positive.");
    const char *names[] = {"packed", "precision", "sign", ""};
    SEXP result = PROTECT(Rf_mkNamed(VECSXP, names));
    float *const factors = (void *)RAW(SET_VECTOR_ELT(result, 0, new_packed(depth, z.n_columns)));
    const int sign = rn_ridge_factors(&context, z.values, z.n_rows, z.n_columns, Rf_asReal(penalty),
                                      factors, rn_new_doubles_in(result, 1, z.n_columns));
    *rn_new_integers_in(result, 2, 1) = sign;
    UNPROTECT(1);
    return result;
}

SEXP ffi_scan_fourth_powers(SEXP packed, SEXP n_rows, SEXP columns, SEXP engine)
{
    const rn_context context = rn_context_from(engine);
    const rn_strip strip = strip_from(packed, n_rows, columns);
    const size_t n_columns = strip.to - strip.from;
    SEXP result = PROTECT(Rf_allocVector(REALSXP, (R_xlen_t)n_columns));
    rn_scan_fourth_powers(&context, &strip, memset(REAL(result), 0, n_columns * sizeof(double)));
    UNPROTECT(1);
    return result;
}

SEXP ffi_scan_shortlists(SEXP packed, SEXP n_rows, SEXP columns, SEXP weights, SEXP max_pairs,
                         SEXP least_score, SEXP engine)
{
    const rn_context context = rn_context_from(engine);
    const rn_strip strip = strip_from(packed, n_rows, columns);
    const size_t n_columns = strip.to - strip.from, n_slots = n_columns * RN_SHORTLIST;
    const size_t limit =
        rn_min_size(rn_count_from(max_pairs, "max_pairs"), n_columns * strip.n_rows);
    rn_best_pairs *const keepers = rn_new_best_pairs(&context, rn_max_size(limit, 1),
                                                     rn_number_from(least_score, "least_score"));
    const char *names[] = {"genes", "values", "pairs", ""};
    SEXP result = PROTECT(Rf_mkNamed(VECSXP, names));
    int *const genes = rn_new_integers_in(result, 0, n_slots);
    rn_scan_shortlists(&context, &strip, weights_from(&context, weights, &strip), genes,
                       rn_new_doubles_in(result, 1, n_slots), keepers);
    for (size_t slot = 0; slot < n_slots; slot++)
        genes[slot] = genes[slot] < 0 ? NA_INTEGER : genes[slot] + 1;
    SET_VECTOR_ELT(result, 2, rn_pairs_to_list(rn_merge_best_pairs(&context, keepers)));
    UNPROTECT(1);
    return result;
}

SEXP ffi_scan_correlations(SEXP packed, SEXP n_rows, SEXP columns, SEXP weights, SEXP engine)
{
    const rn_context context = rn_context_from(engine);
    const rn_strip strip = strip_from(packed, n_rows, columns);
    SEXP result = PROTECT(Rf_allocVector(REALSXP, RN_CORRELATION_BINS));
    rn_scan_correlations(&context, &strip, weights_from(&context, weights, &strip), REAL(result));
    UNPROTECT(1);
    return result;
}

static const int *shortlists_from(const rn_context *const context, SEXP genes, const size_t n_genes)
{
    const size_t n_slots = n_genes * RN_SHORTLIST;
    if (TYPEOF(genes) != INTSXP || (size_t)XLENGTH(genes) != n_slots)
        Rf_error("`shortlists` must hold %d integers for each gene.", RN_SHORTLIST);
    const int *const given = INTEGER_RO(genes);
    int *const shortlists = RN_NEW(context, int, n_slots);
    for (size_t slot = 0; slot < n_slots; slot++) {
        if (given[slot] != NA_INTEGER && (given[slot] < 1 || (size_t)given[slot] > n_genes))
            Rf_error("`shortlists` must hold numbers of genes, or NA.");
        shortlists[slot] = given[slot] == NA_INTEGER ? -1 : given[slot] - 1;
    }
    return shortlists;
}

SEXP ffi_regulator_probabilities(SEXP scores, SEXP shortlists, SEXP n_regulators, SEXP df, SEXP g,
                                 SEXP in_degree, SEXP evenness, SEXP rounds, SEXP engine)
{
    const rn_context context = rn_context_from(engine);
    const rn_matrix_argument z = rn_matrix_from(scores, "scores");
    const rn_regulator_model model = {.scores = z.values,
                                      .n_samples = z.n_rows,
                                      .n_genes = z.n_columns,
                                      .n_regulators = rn_count_from(n_regulators, "n_regulators"),
                                      .shortlists =
                                          shortlists_from(&context, shortlists, z.n_columns),
                                      .df = rn_number_from(df, "df"),
                                      .g = rn_number_from(g, "g"),
                                      .in_degree = rn_number_from(in_degree, "in_degree"),
                                      .evenness = rn_number_from(evenness, "evenness"),
                                      .rounds = rn_max_size(rn_count_from(rounds, "rounds"), 1)};
    SEXP result = PROTECT(Rf_allocVector(REALSXP, XLENGTH(shortlists)));
    rn_regulator_probabilities(&context, &model, REAL(result));
    UNPROTECT(1);
    return result;
}
