#include "ffi_pairs.h"
#include "network/pooled_tails.h"
#include "network/rewiring.h"

/* `ranked` is what rank_in_classes() returns in R. */
enum { RANKS, LABELS, SIZES, CUMULATIVE, DAMPING, N_FIELDS };

static void assign_classes(const rn_ranked *const ranked, const int *const labels)
{
    if (!rn_assign_classes(ranked, labels))
        Rf_error("The labels do not match the sizes of the classes.");
}

/* Checks the ranks in place, since they are as many as the data. */
static bool has_gaps(SEXP ranks, const size_t n_samples, const size_t n_markers)
{
    if (TYPEOF(ranks) != INTSXP || (size_t)XLENGTH(ranks) != n_samples * n_markers)
        Rf_error("`ranks` must be an integer matrix.");
    const int *const values = INTEGER_RO(ranks);
    bool found = false;
    for (size_t i = 0; i < n_samples * n_markers; i++) {
        if ((size_t)values[i] > n_samples)
            Rf_error("`ranks` must lie between 0 and the number of samples.");
        found |= values[i] == 0;
    }
    return found;
}

static rn_ranked ranked_from(const rn_context *const context, SEXP ranked)
{
    if (TYPEOF(ranked) != VECSXP || XLENGTH(ranked) != N_FIELDS)
        Rf_error("`ranked` must be a list of %d fields.", N_FIELDS);
    SEXP ranks = VECTOR_ELT(ranked, RANKS), sizes = VECTOR_ELT(ranked, SIZES);
    const size_t n_samples = (size_t)Rf_nrows(ranks), n_markers = (size_t)Rf_ncols(ranks);
    const size_t n_classes = (size_t)Rf_xlength(sizes);
    const int *const sizes_less_one = rn_indices_from(sizes, n_classes, n_samples, "sizes");
    size_t total = n_classes;
    for (size_t g = 0; g < n_classes; g++)
        total += (size_t)sizes_less_one[g];
    if (n_classes == 0 || total != n_samples)
        Rf_error("`sizes` must add up to the number of samples.");
    const double *const cumulative =
        rn_doubles_from(VECTOR_ELT(ranked, CUMULATIVE), n_samples + n_classes, "cumulative");

    const bool gaps = has_gaps(ranks, n_samples, n_markers);
    const rn_ranked result = {
        .ranks = INTEGER_RO(ranks),
        .has_gaps = gaps,
        .n_samples = n_samples,
        .n_markers = n_markers,
        .n_classes = n_classes,
        .classes = rn_new_classes(context, n_classes, INTEGER_RO(sizes), cumulative)};
    assign_classes(&result,
                   rn_indices_from(VECTOR_ELT(ranked, LABELS), n_samples, n_classes, "labels"));
    return result;
}

/* `range` holds the lowest and the highest marker that comes first in a pair. */
static rn_rewiring_scan *scan_from(const rn_context *const context, const rn_ranked *const data,
                                   SEXP ranked, SEXP range)
{
    const int *const ends = rn_indices_from(range, 2, data->n_markers, "range");
    return rn_new_rewiring_scan(context, data, (size_t)ends[0], (size_t)ends[1] + 1,
                                rn_number_from(VECTOR_ELT(ranked, DAMPING), "damping"));
}

SEXP ffi_column_ranks(SEXP values, SEXP rows, SEXP columns, SEXP engine)
{
    const rn_context context = rn_context_from(engine);
    const rn_submatrix x = rn_submatrix_from(values, rows, columns);
    SEXP ranks = PROTECT(Rf_allocMatrix(INTSXP, (int)x.n_rows, (int)x.n_columns));
    rn_whole_ranks(&context, &x, INTEGER(ranks));
    UNPROTECT(1);
    return ranks;
}

SEXP ffi_normal_scores(SEXP ranked, SEXP engine)
{
    const rn_context context = rn_context_from(engine);
    const rn_ranked data = ranked_from(&context, ranked);
    SEXP scores = PROTECT(Rf_allocMatrix(REALSXP, (int)data.n_samples, (int)data.n_markers));
    rn_normal_scores(&context, &data, REAL(scores));
    UNPROTECT(1);
    return scores;
}

SEXP ffi_class_correlations(SEXP ranked, SEXP first, SEXP second, SEXP engine)
{
    const rn_context context = rn_context_from(engine);
    const rn_ranked data = ranked_from(&context, ranked);
    const size_t n_pairs = (size_t)Rf_xlength(first);
    const char *names[] = {"correlation", "weight", "z", ""};
    SEXP result = PROTECT(Rf_mkNamed(VECSXP, names));
    rn_class_correlations(&context, &data, n_pairs,
                          rn_indices_from(first, n_pairs, data.n_markers, "first"),
                          rn_indices_from(second, n_pairs, data.n_markers, "second"),
                          rn_number_from(VECTOR_ELT(ranked, DAMPING), "damping"),
                          rn_new_matrix_in(result, 0, n_pairs, data.n_classes),
                          rn_new_matrix_in(result, 1, n_pairs, data.n_classes),
                          rn_new_matrix_in(result, 2, n_pairs, data.n_classes));
    UNPROTECT(1);
    return result;
}

SEXP ffi_rewired_pairs(SEXP ranked, SEXP range, SEXP limit, SEXP least, SEXP engine)
{
    const rn_context context = rn_context_from(engine);
    const rn_ranked data = ranked_from(&context, ranked);
    rn_best_pairs *const best = rn_new_best_pairs(
        &context, rn_max_size(1, rn_count_from(limit, "limit")), rn_number_from(least, "least"));
    rn_keep_rewired_pairs(scan_from(&context, &data, ranked, range), best);
    return rn_pairs_to_list(rn_merge_best_pairs(&context, best));
}

SEXP ffi_rewired_partners(SEXP ranked, SEXP range, SEXP engine)
{
    const rn_context context = rn_context_from(engine);
    const rn_ranked data = ranked_from(&context, ranked);
    const char *names[] = {"statistic", "partner", ""};
    SEXP result = PROTECT(Rf_mkNamed(VECSXP, names));
    double *const statistic = rn_new_doubles_in(result, 0, data.n_markers);
    int *const partner = rn_new_integers_in(result, 1, data.n_markers);
    rn_find_rewired_partners(scan_from(&context, &data, ranked, range), statistic, partner);
    for (size_t marker = 0; marker < data.n_markers; marker++)
        partner[marker] = partner[marker] < 0 ? NA_INTEGER : partner[marker] + 1;
    UNPROTECT(1);
    return result;
}

SEXP ffi_count_rewired_partners(SEXP ranked, SEXP range, SEXP least, SEXP engine)
{
    const rn_context context = rn_context_from(engine);
    const rn_ranked data = ranked_from(&context, ranked);
    SEXP counts = PROTECT(Rf_allocVector(INTSXP, (R_xlen_t)data.n_markers));
    rn_count_rewired_partners(scan_from(&context, &data, ranked, range),
                              rn_number_from(least, "least"), INTEGER(counts));
    UNPROTECT(1);
    return counts;
}

/* For each column of `labels`: the histogram of the statistic, and each marker's sums. */
SEXP ffi_rewiring_histograms(SEXP ranked, SEXP range, SEXP labels, SEXP bins_per_unit, SEXP bins,
                             SEXP engine)
{
    const rn_context context = rn_context_from(engine);
    const rn_ranked data = ranked_from(&context, ranked);
    const size_t times = (size_t)Rf_ncols(labels), n_bins = rn_count_from(bins, "bins");
    const double per_unit = rn_number_from(bins_per_unit, "bins_per_unit");
    if (n_bins < 1 || n_bins > 1 << 20 || per_unit <= 0)
        Rf_error("`bins` or `bins_per_unit` is out of range.");
    const int *const codes =
        rn_indices_from(labels, data.n_samples * times, data.n_classes, "labels");
    rn_rewiring_scan *const scan = scan_from(&context, &data, ranked, range);
    const char *names[] = {"counts", "evidence", "strength", ""};
    SEXP result = PROTECT(Rf_mkNamed(VECSXP, names));
    double *const counts = rn_new_matrix_in(result, 0, n_bins, times);
    double *const evidence = rn_new_matrix_in(result, 1, data.n_markers, times);
    double *const strength = rn_new_matrix_in(result, 2, data.n_markers, times);
    for (size_t time = 0; time < times; time++)
        assign_classes(&data, codes + time * data.n_samples);
    rn_count_rewired_pairs(scan, codes, times,
                           &(rn_histograms){per_unit, n_bins, counts, evidence, strength});
    UNPROTECT(1);
    return result;
}

SEXP ffi_pool_tails(SEXP counts)
{
    const rn_matrix_argument x = rn_matrix_from(counts, "counts");
    const char *names[] = {"pooled", "best", ""};
    SEXP result = PROTECT(Rf_mkNamed(VECSXP, names));
    double *const pooled = rn_new_doubles_in(result, 0, x.n_rows);
    double *const best = rn_new_doubles_in(result, 1, x.n_columns);
    rn_pool_tails(x.values, x.n_rows, x.n_columns, pooled, best);
    UNPROTECT(1);
    return result;
}
