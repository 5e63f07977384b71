#include <limits.h>

#include "ffi.h"
#include "network/bridged.h"
#include "network/naive_bayes.h"
#include "network/rbm.h"

static rn_gene_pairs gene_pairs_from(SEXP values, SEXP first, SEXP second)
{
    const rn_matrix_argument x = rn_matrix_from(values, "values");
    const size_t n_pairs = (size_t)Rf_xlength(first);
    if (x.n_rows == 0 || n_pairs > INT_MAX)
        Rf_error("There must be samples, and no more pairs than a matrix has rows.");
    return (rn_gene_pairs){.values = x.values,
                           .n_samples = x.n_rows,
                           .n_genes = x.n_columns,
                           .first = rn_indices_from(first, n_pairs, x.n_columns, "first"),
                           .second = rn_indices_from(second, n_pairs, x.n_columns, "second"),
                           .n_pairs = n_pairs};
}

static const float *floats_from(const rn_context *const context, SEXP x, const size_t length,
                                const char *const name)
{
    const double *const given = rn_doubles_from(x, length, name);
    float *const floats = RN_NEW(context, float, length);
    for (size_t i = 0; i < length; i++)
        floats[i] = (float)given[i];
    return floats;
}

static int epochs_from(SEXP epochs)
{
    return (int)rn_min_size(rn_count_from(epochs, "epochs"), INT_MAX - 1);
}

static rn_quadrature quadrature_from(const rn_context *const context, SEXP rule)
{
    const rn_matrix_argument given = rn_matrix_from(rule, "rule");
    if (given.n_rows > RN_RBM_MOST_NODES)
        Rf_error("`rule` has too many nodes.");
    const float *const columns = floats_from(context, rule, 2 * given.n_rows, "rule");
    return (rn_quadrature){columns, columns + given.n_rows, given.n_rows};
}

/* `design` is what rbm_design() returns in R. */
static rn_rbm_design design_from(const rn_context *const context, SEXP design,
                                 const size_t n_samples)
{
    enum { SOURCE, TARGET, BIAS, WEIGHT, EPOCHS, RATE, N_FIELDS };
    if (TYPEOF(design) != VECSXP || XLENGTH(design) != N_FIELDS || n_samples == 0)
        Rf_error("`design` must come from rbm_design().");
    const size_t n_hidden = (size_t)Rf_xlength(VECTOR_ELT(design, BIAS));
    return (rn_rbm_design){.n_samples = n_samples,
                           .source = quadrature_from(context, VECTOR_ELT(design, SOURCE)),
                           .target = quadrature_from(context, VECTOR_ELT(design, TARGET)),
                           .bias = floats_from(context, VECTOR_ELT(design, BIAS), n_hidden, "bias"),
                           .weight =
                               floats_from(context, VECTOR_ELT(design, WEIGHT), n_hidden, "weight"),
                           .n_hidden = n_hidden,
                           .epochs = epochs_from(VECTOR_ELT(design, EPOCHS)),
                           .rate = (float)rn_number_from(VECTOR_ELT(design, RATE), "rate")};
}

SEXP ffi_rbm_gaps(SEXP values, SEXP first, SEXP second, SEXP design, SEXP engine)
{
    const rn_context context = rn_context_from(engine);
    const rn_gene_pairs pairs = gene_pairs_from(values, first, second);
    const rn_rbm_design machine = design_from(&context, design, pairs.n_samples);
    SEXP gaps = PROTECT(Rf_allocMatrix(REALSXP, (int)pairs.n_pairs, 2));
    rn_rbm_gaps(&context, &machine, &pairs, REAL(gaps));
    UNPROTECT(1);
    return gaps;
}

SEXP ffi_rbm_walk(SEXP scores, SEXP starts, SEXP start_gaps, SEXP level, SEXP n_steps,
                  SEXP max_swaps, SEXP seed, SEXP design, SEXP engine)
{
    const rn_context context = rn_context_from(engine);
    const rn_matrix_argument from = rn_matrix_from(starts, "starts");
    const rn_rbm_design machine = design_from(&context, design, from.n_rows);
    const rn_rbm_walks walks = {.scores = rn_doubles_from(scores, from.n_rows, "scores"),
                                .starts = from.values,
                                .start_gaps =
                                    rn_doubles_from(start_gaps, from.n_columns, "start_gaps"),
                                .n_walks = from.n_columns,
                                .n_steps = rn_min_size(rn_count_from(n_steps, "n_steps"), INT_MAX),
                                .max_swaps = rn_count_from(max_swaps, "max_swaps"),
                                .level = rn_number_from(level, "level"),
                                .seed = rn_count_from(seed, "seed")};
    const size_t n_states = walks.n_walks * walks.n_steps;
    const char *names[] = {"states", "gaps", "n_taken", ""};
    SEXP result = PROTECT(Rf_mkNamed(VECSXP, names));
    double *const states = rn_new_matrix_in(result, 0, from.n_rows, n_states);
    double *const gaps = rn_new_doubles_in(result, 1, n_states);
    const size_t n_taken = rn_rbm_walk(&context, &machine, &walks, states, gaps);
    *rn_new_doubles_in(result, 2, 1) = (double)n_taken;
    UNPROTECT(1);
    return result;
}

SEXP ffi_bridged_weights(SEXP values, SEXP first, SEXP second, SEXP max_epochs, SEXP rate,
                         SEXP max_error, SEXP seed, SEXP engine)
{
    const rn_context context = rn_context_from(engine);
    const rn_gene_pairs pairs = gene_pairs_from(values, first, second);
    const rn_bridged_settings settings = {.max_epochs = epochs_from(max_epochs),
                                          .rate = rn_number_from(rate, "rate"),
                                          .max_error = rn_number_from(max_error, "max_error"),
                                          .seed = rn_count_from(seed, "seed")};
    const char *names[] = {"epochs", "weights", ""};
    SEXP result = PROTECT(Rf_mkNamed(VECSXP, names));
    int *const epochs = rn_new_integers_in(result, 0, pairs.n_pairs);
    double *const weights = rn_new_matrix_in(result, 1, pairs.n_pairs, 2);
    rn_bridged_weights(&context, &pairs, &settings, epochs, weights);
    UNPROTECT(1);
    return result;
}

SEXP ffi_naive_bayes(SEXP values, SEXP first, SEXP second, SEXP engine)
{
    const rn_context context = rn_context_from(engine);
    const rn_gene_pairs pairs = gene_pairs_from(values, first, second);
    SEXP log_likelihoods = PROTECT(Rf_allocMatrix(REALSXP, (int)pairs.n_pairs, 2));
    rn_naive_bayes(&context, &pairs, REAL(log_likelihoods));
    UNPROTECT(1);
    return log_likelihoods;
}
