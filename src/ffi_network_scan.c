#include <limits.h>
#include <string.h>

#include "common/simd/products.h"
#include "ffi_pairs.h"
#include "network/network_scan.h"

/* The `columns` of a matrix times their `column_weights`. Packed
 * matrices travel through R as raw matrices, with four rows for each of theirs. */
SEXP ffi_pack_columns(SEXP values, SEXP columns, SEXP column_weights)
{
    const rn_matrix_argument x = rn_matrix_from(values, "values");
    const size_t n = (size_t)Rf_xlength(columns), depth = x.n_rows;
    const int *const chosen = rn_indices_from(columns, n, x.n_columns, "columns");
    const double *const by_column = rn_doubles_from(column_weights, n, "column_weights");
    const size_t n_bytes = depth * sizeof(float), width = rn_round_up(n, RN_PANEL);
    if (n_bytes > INT_MAX || width > INT_MAX)
        Rf_error("The data have too many samples or genes.");
    SEXP result = Rf_allocMatrix(RAWSXP, (int)n_bytes, (int)width);
    float *const packed = memset(RAW(result), 0, n_bytes * width);
    for (size_t start = 0; start < n; start += RN_PANEL)
        for (size_t k = 0; k < depth; k++) {
            float *const row = packed + rn_packed_at(depth, k, start);
            for (size_t j = start; j < rn_min_size(start + RN_PANEL, n); j++)
                row[j - start] = (float)(x.values[(size_t)chosen[j] * depth + k] * by_column[j]);
        }
    return result;
}

static SEXP element(SEXP list, const R_xlen_t index)
{
    if (TYPEOF(list) != VECSXP || index >= XLENGTH(list))
        Rf_error("A list of at least %d elements is needed.", (int)index + 1);
    return VECTOR_ELT(list, index);
}

/* `own_rows` has a value for every column, from 1; `columns` is the strip's first and last. */
static rn_strip strip_from(SEXP own_rows, SEXP n_rows, SEXP columns)
{
    const size_t width = (size_t)Rf_xlength(own_rows);
    const int *const ends = rn_indices_from(columns, 2, width, "columns");
    const rn_strip strip = {rn_count_from(n_rows, "n_rows"), (size_t)ends[0], (size_t)ends[1] + 1,
                            rn_indices_from(own_rows, width, INT_MAX, "own_rows")};
    if (strip.n_rows == 0 || strip.from >= strip.to || strip.from % RN_PANEL != 0)
        Rf_error("The strip must not be empty, and must start a panel.");
    return strip;
}

static const float *packed_from(SEXP packed, const size_t depth, const size_t n_columns)
{
    if (TYPEOF(packed) != RAWSXP || !Rf_isMatrix(packed) || Rf_ncols(packed) % RN_PANEL != 0 ||
        (size_t)Rf_nrows(packed) != depth * sizeof(float) || (size_t)Rf_ncols(packed) < n_columns)
        Rf_error("A factor must be a packed matrix that holds the strip.");
    return (const void *)RAW(packed);
}

/* `factors` is list(left, right), or list(NULL, matrix, row weights, column weights). */
static rn_factors factors_from(SEXP factors, const rn_strip *const strip)
{
    SEXP left = element(factors, 0), right = element(factors, 1);
    if (!Rf_isNull(left)) {
        const size_t depth = Rf_isMatrix(right) ? (size_t)Rf_nrows(right) / sizeof(float) : 0;
        return (rn_factors){.left = packed_from(left, depth, strip->n_rows),
                            .right = packed_from(right, depth, strip->to),
                            .depth = depth};
    }
    const rn_matrix_argument x = rn_matrix_from(right, "right");
    if (x.n_rows < strip->n_rows || x.n_columns < strip->to)
        Rf_error("The matrix must hold the strip.");
    return (rn_factors){
        .formed = x.values,
        .row_weights = rn_doubles_from(element(factors, 2), x.n_rows, "row_weights"),
        .column_weights = rn_doubles_from(element(factors, 3), x.n_columns, "column_weights"),
        .depth = x.n_rows};
}

static const float *weights_from(const rn_context *const context, SEXP weights,
                                 const rn_strip *const strip)
{
    const size_t used = rn_max_size(strip->n_rows, strip->to);
    const double *const given =
        rn_doubles_from(weights, rn_max_size(used, (size_t)Rf_xlength(weights)), "weights");
    float *const padded = RN_NEW(context, float, rn_round_up(used, RN_PANEL));
    for (size_t gene = 0; gene < used; gene++) {
        if (!(given[gene] >= 0 && given[gene] <= 1e6))
            Rf_error("`weights` must lie between 0 and a million.");
        padded[gene] = (float)given[gene];
    }
    return padded;
}

static double *new_zeros_in(SEXP list, const R_xlen_t index, const size_t length)
{
    return memset(rn_new_doubles_in(list, index, length), 0, length * sizeof(double));
}

SEXP ffi_scan_squares(SEXP factors, SEXP own_rows, SEXP n_rows, SEXP columns, SEXP engine)
{
    const rn_context context = rn_context_from(engine);
    const rn_strip strip = strip_from(own_rows, n_rows, columns);
    const rn_factors matrix = factors_from(factors, &strip);
    const char *names[] = {"columns", "rows", ""};
    SEXP result = PROTECT(Rf_mkNamed(VECSXP, names));
    double *const column_sums = new_zeros_in(result, 0, strip.to - strip.from);
    rn_scan_squares(&context, &matrix, &strip, column_sums, new_zeros_in(result, 1, strip.n_rows));
    UNPROTECT(1);
    return result;
}

SEXP ffi_scan_strongest(SEXP factors, SEXP own_rows, SEXP n_rows, SEXP columns, SEXP negative,
                        SEXP n_slots, SEXP max_pairs, SEXP least_score, SEXP engine)
{
    const rn_context context = rn_context_from(engine);
    const rn_strip strip = strip_from(own_rows, n_rows, columns);
    const rn_factors matrix = factors_from(factors, &strip);
    const size_t n_columns = strip.to - strip.from;
    const size_t limit =
        rn_min_size(rn_count_from(max_pairs, "max_pairs"), n_columns * strip.n_rows);
    rn_best_pairs *const best = rn_new_best_pairs(&context, rn_max_size(limit, 1),
                                                  rn_number_from(least_score, "least_score"));
    rn_strongest out = {.negative = (float)rn_number_from(negative, "negative"),
                        .n_slots = rn_count_from(n_slots, "n_slots"),
                        .pairs = limit > 0 ? best : NULL};
    if (out.n_slots < 1 || out.n_slots > RN_TILE || !(out.negative >= 0))
        Rf_error("`n_slots` must be from 1 to %d, and `negative` at least 0.", RN_TILE);
    const char *names[] = {"rows", "values", "pairs", ""};
    SEXP result = PROTECT(Rf_mkNamed(VECSXP, names));
    out.rows = rn_new_integers_in(result, 0, n_columns * out.n_slots);
    out.values = rn_new_doubles_in(result, 1, n_columns * out.n_slots);
    rn_scan_strongest(&context, &matrix, &strip, &out);
    for (size_t slot = 0; slot < n_columns * out.n_slots; slot++)
        out.rows[slot] = out.rows[slot] < 0 ? NA_INTEGER : out.rows[slot] + 1;
    SET_VECTOR_ELT(result, 2, rn_pairs_to_list(rn_merge_best_pairs(&context, best)));
    UNPROTECT(1);
    return result;
}

/* `test` is list(correlations, weights, overlap, independence, numbers), as in rn_association. The
 * first two have an element for the levels, and may have one for the scores. */
SEXP ffi_scan_association(SEXP test, SEXP own_rows, SEXP n_rows, SEXP columns, SEXP engine)
{
    const rn_context context = rn_context_from(engine);
    const rn_strip strip = strip_from(own_rows, n_rows, columns);
    SEXP correlations = element(test, 0), weights = element(test, 1);
    SEXP overlaps = element(test, 2), independence = element(test, 3);
    const double *const numbers = rn_doubles_from(element(test, 4), 4, "numbers");
    const rn_factors levels = factors_from(element(correlations, 0), &strip);
    rn_association association = {
        .levels = &levels,
        .skews = weights_from(&context, element(weights, 0), &strip),
        .independence =
            Rf_isNull(independence) ? NULL : weights_from(&context, independence, &strip),
        .n_samples = numbers[0],
        .n_terms = numbers[1],
        .df = numbers[2],
        .small_sample = numbers[3]};
    if (!(association.df > 2 && association.n_samples > association.n_terms))
        Rf_error("The test needs more than 2 degrees of freedom.");
    rn_factors scores, overlap[3];
    if (Rf_xlength(correlations) > 1) {
        scores = factors_from(element(correlations, 1), &strip);
        association.scores = &scores;
        association.tie_correction = weights_from(&context, element(weights, 1), &strip);
    }
    if (Rf_xlength(overlaps) > 0) {
        for (R_xlen_t m = 0; m < 3; m++)
            overlap[m] = factors_from(element(overlaps, m), &strip);
        association.overlap = overlap;
    }
    SEXP result = PROTECT(Rf_allocVector(REALSXP, RN_CORRELATION_BINS));
    rn_scan_association(&context, &association, &strip, REAL(result));
    UNPROTECT(1);
    return result;
}
