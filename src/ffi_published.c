#include <string.h>

#include "classify/published_refit.h"
#include "ffi_search.h"
#include "search/simd/published_search.h"

static rn_published_model model_from(SEXP beta, const bool bias, const rn_context *const context)
{
    return (rn_published_model){rn_number_from(beta, "beta"), bias, context->isa};
}

/* `rows` are the samples of one class, and `beta` is 0 for the linear method. */
SEXP ffi_fit_published(SEXP values, SEXP rows, SEXP beta, SEXP bias, SEXP engine)
{
    const rn_context context = rn_context_from(engine);
    const rn_published_model model = model_from(beta, rn_flag_from(bias, "bias"), &context);
    const rn_matrix_argument x = rn_matrix_from(values, "values");
    const size_t n_rows = (size_t)Rf_xlength(rows), size = x.n_columns;
    if (n_rows == 0 || size == 0)
        Rf_error("A network needs a sample and a marker.");
    int *const columns = RN_NEW(&context, int, size);
    for (size_t j = 0; j < size; j++)
        columns[j] = (int)j;
    const rn_submatrix training = {.values = x.values,
                                   .stride = x.n_rows,
                                   .rows = rn_indices_from(rows, n_rows, x.n_rows, "rows"),
                                   .columns = columns,
                                   .n_rows = n_rows,
                                   .n_columns = size};
    const rn_fitter fitter = rn_new_fitter(&context, n_rows, size);

    const char *names[] = {"coefficients", "centre", "scale", ""};
    SEXP result = PROTECT(Rf_mkNamed(VECSXP, names));
    rn_published_network network = {.coefficients = rn_new_matrix_in(result, 0, size, size + 1),
                                    .centre = rn_new_doubles_in(result, 1, size),
                                    .scale = rn_new_doubles_in(result, 2, size)};
    rn_published_fit(model, &training, &fitter, &network);
    UNPROTECT(1);
    return result;
}

static double *copy_of(SEXP x, const size_t length, const char *const name,
                       const rn_context *const context)
{
    const double *const given = rn_doubles_from(x, length, name);
    return memcpy(RN_NEW(context, double, length), given, length * sizeof(double));
}

/* `coefficients` is A and then B. */
SEXP ffi_published_energies(SEXP values, SEXP coefficients, SEXP centre, SEXP scale, SEXP beta,
                            SEXP engine)
{
    const rn_context context = rn_context_from(engine);
    const rn_published_model model = model_from(beta, true, &context);
    const rn_matrix_argument x = rn_matrix_from(values, "values");
    const size_t size = x.n_columns;
    const rn_published_network network = {
        .size = size,
        .coefficients = copy_of(coefficients, size * (size + 1), "coefficients", &context),
        .centre = copy_of(centre, size, "centre", &context),
        .scale = copy_of(scale, size, "scale", &context)};
    double *const sample = RN_NEW(&context, double, size);

    SEXP result = PROTECT(Rf_allocVector(REALSXP, (R_xlen_t)x.n_rows));
    double *const energies = REAL(result);
    for (size_t i = 0; i < x.n_rows; i++) {
        if (i % 64 == 63)
            context.poll();
        for (size_t j = 0; j < size; j++)
            sample[j] = x.values[j * x.n_rows + i];
        energies[i] = rn_published_energy(model, &network, sample);
    }
    UNPROTECT(1);
    return result;
}

/* The leave-one-out score of the panel of all columns, for each beta. */
SEXP ffi_refit_published(SEXP values, SEXP classes, SEXP n_classes, SEXP groups, SEXP betas,
                         SEXP bias, SEXP engine)
{
    const rn_context context = rn_context_from(engine);
    const rn_matrix_argument x = rn_matrix_from(values, "values");
    rn_published_study study = {.values = x.values,
                                .n_samples = x.n_rows,
                                .n_classes = rn_count_from(n_classes, "n_classes")};
    study.class_of = rn_indices_from(classes, x.n_rows, study.n_classes, "classes");
    study.group_of = rn_indices_from(groups, x.n_rows, x.n_rows, "groups");
    if (x.n_rows == 0 || x.n_columns == 0)
        Rf_error("A network needs a sample and a marker.");
    rn_list_classes(&study, &context);

    const size_t n_models = (size_t)Rf_xlength(betas);
    const double *const beta = rn_doubles_from(betas, n_models, "betas");
    rn_published_model *const models = RN_NEW(&context, rn_published_model, n_models);
    for (size_t i = 0; i < n_models; i++)
        models[i] = (rn_published_model){beta[i], rn_flag_from(bias, "bias"), context.isa};

    SEXP scores = PROTECT(Rf_allocVector(REALSXP, (R_xlen_t)n_models));
    rn_refit_scores(&study, x.n_columns, models, n_models, &context, REAL(scores));
    UNPROTECT(1);
    return scores;
}

SEXP ffi_search_published(SEXP job, SEXP shard, SEXP engine)
{
    const rn_context context = rn_context_from(engine);
    return rn_search_with(RN_PICK(context.isa, rn_published_search)(), job, shard, engine);
}

SEXP ffi_published_tables_fit(SEXP n_samples, SEXP n_classes, SEXP n_markers, SEXP n_betas)
{
    return Rf_ScalarLogical(rn_published_tables_fit(
        rn_count_from(n_samples, "n_samples"), rn_count_from(n_classes, "n_classes"),
        rn_count_from(n_markers, "n_markers"), rn_count_from(n_betas, "n_betas")));
}
