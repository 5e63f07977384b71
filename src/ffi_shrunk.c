#include <string.h>

#include "classify/activation.h"
#include "classify/separation.h"
#include "classify/shrunk.h"
#include "ffi.h"

enum { SCALING, MEAN, PRECISION, LOG_DET, N_FIELDS };

static rn_labelled labelled_from(const rn_submatrix x, SEXP y)
{
    const size_t n_classes = (size_t)Rf_nlevels(y);
    if (x.n_rows <= n_classes || x.n_columns == 0)
        Rf_error("`values` needs a marker, and more samples than classes.");
    return (rn_labelled){x, rn_indices_from(y, x.n_rows, n_classes, "y"), n_classes};
}

static rn_moments moments_from(const rn_context *const context, SEXP values, SEXP y, SEXP beta,
                               const bool adaptive)
{
    const rn_matrix_argument x = rn_matrix_from(values, "values");
    int *const rows = RN_NEW(context, int, x.n_rows);
    for (size_t i = 0; i < x.n_rows; i++)
        rows[i] = (int)i;
    const rn_labelled data =
        labelled_from((rn_submatrix){x.values, x.n_rows, rows, NULL, x.n_rows, x.n_columns}, y);
    return rn_learn_moments(context, &data, rn_number_from(beta, "beta"), adaptive,
                            RN_NEW(context, double, (x.n_rows * x.n_columns)));
}

/* NULL if a covariance cannot be inverted. `weights` is the diagonal's, then the pooled one's. */
SEXP ffi_fit_shrunk(SEXP values, SEXP y, SEXP beta, SEXP adaptive, SEXP weights, SEXP engine)
{
    const rn_context context = rn_context_from(engine);
    const double *const weight = rn_doubles_from(weights, 2, "weights");
    const rn_moments moments =
        moments_from(&context, values, y, beta, rn_flag_from(adaptive, "adaptive"));
    const size_t p = moments.n_markers, n_classes = moments.n_classes;

    const char *names[] = {"scaling", "mean", "precision", "log_det", ""};
    SEXP result = PROTECT(Rf_mkNamed(VECSXP, names));
    const rn_shrunk_networks networks = {
        .n_markers = p,
        .n_classes = n_classes,
        .scaling = rn_new_matrix_in(result, SCALING, RN_SCALING_LENGTH, p),
        .mean = rn_new_matrix_in(result, MEAN, p, n_classes),
        .precision = rn_new_matrix_in(result, PRECISION, p, p * n_classes),
        .log_det = rn_new_doubles_in(result, LOG_DET, n_classes)};
    const bool fitted = rn_fit_shrunk(&context, &moments, weight[0], weight[1], &networks);
    UNPROTECT(1);
    return fitted ? result : R_NilValue;
}

static double *field_of(SEXP fitted, const R_xlen_t field, const size_t length)
{
    rn_doubles_from(VECTOR_ELT(fitted, field), length, "fitted");
    return REAL(VECTOR_ELT(fitted, field));
}

/* `fitted` is what ffi_fit_shrunk() returned. */
SEXP ffi_shrunk_energies(SEXP fitted, SEXP values, SEXP beta, SEXP engine)
{
    const rn_context context = rn_context_from(engine);
    const rn_matrix_argument x = rn_matrix_from(values, "values");
    if (TYPEOF(fitted) != VECSXP || XLENGTH(fitted) != N_FIELDS)
        Rf_error("`fitted` must be a list of %d arrays.", N_FIELDS);
    const size_t p = x.n_columns, n_classes = (size_t)Rf_length(VECTOR_ELT(fitted, LOG_DET));
    const rn_shrunk_networks networks = {
        .n_markers = p,
        .n_classes = n_classes,
        .beta = rn_number_from(beta, "beta"),
        .scaling = field_of(fitted, SCALING, RN_SCALING_LENGTH * p),
        .mean = field_of(fitted, MEAN, p * n_classes),
        .precision = field_of(fitted, PRECISION, p * p * n_classes),
        .log_det = field_of(fitted, LOG_DET, n_classes)};

    SEXP energies = PROTECT(Rf_allocMatrix(REALSXP, (int)x.n_rows, (int)n_classes));
    rn_shrunk_energies(&context, &networks, x.values, x.n_rows, REAL(energies));
    UNPROTECT(1);
    return energies;
}

SEXP ffi_wiring_share(SEXP values, SEXP y, SEXP beta, SEXP engine)
{
    const rn_context context = rn_context_from(engine);
    const rn_moments moments = moments_from(&context, values, y, beta, true);
    return Rf_ScalarReal(rn_wiring_share(&context, &moments));
}

enum { MEANS, RESIDUAL, WEIGHT, VARIANCE, FACTOR, UNIQUE, CLASS_END, N_MOMENTS };

static void copy_into(SEXP list, const R_xlen_t field, const double *const from,
                      const size_t length)
{
    memcpy(rn_new_doubles_in(list, field, length), from, length * sizeof *from);
}

/* Adaptive moments, for the two functions below. */
SEXP ffi_learn_moments(SEXP values, SEXP rows, SEXP columns, SEXP y, SEXP beta, SEXP engine)
{
    const rn_context context = rn_context_from(engine);
    const rn_labelled data = labelled_from(rn_submatrix_from(values, rows, columns), y);
    const size_t m = data.x.n_columns, n_classes = data.n_classes;
    const char *names[] = {"mean",   "residual", "weight",    "variance",
                           "factor", "unique",   "class_end", ""};
    SEXP result = PROTECT(Rf_mkNamed(VECSXP, names));
    double *const residual = rn_new_matrix_in(result, RESIDUAL, data.x.n_rows, m);
    const rn_moments moments =
        rn_learn_moments(&context, &data, rn_number_from(beta, "beta"), true, residual);
    copy_into(result, MEANS, moments.mean, m * n_classes);
    copy_into(result, WEIGHT, moments.weight, n_classes);
    copy_into(result, VARIANCE, moments.variance, m);
    copy_into(result, FACTOR, moments.factor, m);
    copy_into(result, UNIQUE, moments.unique, m);
    int *const class_end = rn_new_integers_in(result, CLASS_END, n_classes);
    for (size_t g = 0; g < n_classes; g++)
        class_end[g] = (int)moments.class_start[g + 1];
    UNPROTECT(1);
    return result;
}

static rn_moments learnt_moments(const rn_context *const context, SEXP learnt)
{
    if (TYPEOF(learnt) != VECSXP || XLENGTH(learnt) != N_MOMENTS)
        Rf_error("`moments` must be a list of %d arrays.", N_MOMENTS);
    const size_t m = rn_max_size((size_t)Rf_xlength(VECTOR_ELT(learnt, VARIANCE)), 1),
                 n = (size_t)Rf_xlength(VECTOR_ELT(learnt, RESIDUAL)) / m,
                 n_classes = (size_t)Rf_xlength(VECTOR_ELT(learnt, WEIGHT));
    const int *const last = rn_indices_from(VECTOR_ELT(learnt, CLASS_END), n_classes, n, "moments");
    size_t *const class_start = RN_NEW(context, size_t, n_classes + 1);
    for (size_t g = 0; g < n_classes; g++)
        class_start[g + 1] = (size_t)last[g] + 1;
    return (rn_moments){.isa = context->isa,
                        .n_samples = n,
                        .n_markers = m,
                        .n_classes = n_classes,
                        .adaptive = true,
                        .mean = field_of(learnt, MEANS, m * n_classes),
                        .residual = field_of(learnt, RESIDUAL, m * n),
                        .class_start = class_start,
                        .weight = field_of(learnt, WEIGHT, n_classes),
                        .variance = field_of(learnt, VARIANCE, m),
                        .factor = field_of(learnt, FACTOR, m),
                        .unique = field_of(learnt, UNIQUE, m)};
}

SEXP ffi_select_forward(SEXP learnt, SEXP n_forced, SEXP n_wanted, SEXP engine)
{
    const rn_context context = rn_context_from(engine);
    const rn_moments moments = learnt_moments(&context, learnt);
    const size_t n = rn_min_size(rn_count_from(n_wanted, "n_wanted"), moments.n_markers);

    SEXP result = PROTECT(Rf_allocVector(INTSXP, (R_xlen_t)n));
    int *const order = INTEGER(result);
    rn_select_forward(&context, &moments, rn_count_from(n_forced, "n_forced"), n, order);
    rn_count_from_one(order, n);
    UNPROTECT(1);
    return result;
}

/* `markers` holds the column numbers of one panel after another, and `sizes` their lengths.
 * `partners` is as for rn_separate(), from 1. */
SEXP ffi_panel_overlaps(SEXP learnt, SEXP partners, SEXP markers, SEXP sizes, SEXP engine)
{
    const rn_context context = rn_context_from(engine);
    const rn_moments moments = learnt_moments(&context, learnt);
    const int *const partner =
        rn_indices_from(partners, moments.n_markers, moments.n_markers + 1, "partners");
    const size_t n_panels = (size_t)Rf_xlength(sizes);
    const int *const last = rn_indices_from(sizes, n_panels, moments.n_markers, "sizes");
    size_t total = 0, largest = 0;
    for (size_t i = 0; i < n_panels; i++) {
        total += (size_t)last[i] + 1;
        largest = rn_max_size(largest, (size_t)last[i] + 1);
    }
    const int *panel = rn_indices_from(markers, total, moments.n_markers, "markers");
    double *const scratch = RN_NEW(&context, double, rn_separation_scratch(&moments, largest));

    SEXP overlaps = PROTECT(Rf_allocVector(REALSXP, (R_xlen_t)n_panels));
    for (size_t i = 0; i < n_panels; i++) {
        const size_t size = (size_t)last[i] + 1;
        REAL(overlaps)[i] = rn_separate(&context, &moments, partner, panel, size, scratch).overlap;
        panel += size;
    }
    UNPROTECT(1);
    return overlaps;
}

/* Gaps stay gaps. */
SEXP ffi_activate(SEXP values, SEXP scaling, SEXP beta)
{
    const rn_matrix_argument x = rn_matrix_from(values, "values");
    const double *const scalings =
        rn_doubles_from(scaling, RN_SCALING_LENGTH * x.n_columns, "scaling");
    const double steepness = rn_number_from(beta, "beta");
    SEXP result = PROTECT(Rf_duplicate(values));
    double *const v = REAL(result);
    for (size_t j = 0; j < x.n_columns; j++)
        for (size_t at = j * x.n_rows; at < (j + 1) * x.n_rows; at++)
            if (!ISNAN(v[at]))
                v[at] = rn_activation(v[at], scalings + j * RN_SCALING_LENGTH, steepness);
    UNPROTECT(1);
    return result;
}
