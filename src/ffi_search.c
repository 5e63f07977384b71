#include "ffi_search.h"

#include <limits.h>
#include <math.h>
#include <string.h>

#include "search/search_shrunk.h"

static SEXP element(SEXP list, const char *const name)
{
    SEXP names = Rf_getAttrib(list, R_NamesSymbol);
    for (R_xlen_t i = 0; TYPEOF(list) == VECSXP && i < Rf_xlength(names); i++)
        if (strcmp(CHAR(STRING_ELT(names, i)), name) == 0)
            return VECTOR_ELT(list, i);
    Rf_error("The search needs `%s`.", name);
}

static size_t count_in(SEXP list, const char *const name)
{
    return rn_count_from(element(list, name), name);
}

static double number_in(SEXP list, const char *const name)
{
    return rn_number_from(element(list, name), name);
}

static void read_samples(SEXP job, const rn_context *const context,
                         rn_search_problem *const problem)
{
    const rn_matrix_argument values = rn_matrix_from(element(job, "values"), "values");
    const size_t n = values.n_rows;
    problem->values = values.values;
    problem->n_samples = n;
    problem->n_markers = values.n_columns;
    problem->n_classes = count_in(job, "n_classes");
    problem->class_of = rn_indices_from(element(job, "classes"), n, problem->n_classes, "classes");

    const int *const group_of = rn_indices_from(element(job, "groups"), n, n, "groups");
    size_t *const class_size = RN_NEW(context, size_t, problem->n_classes);
    size_t *const group_start = RN_NEW(context, size_t, n + 1);
    for (size_t i = 0; i < n; i++) {
        class_size[problem->class_of[i]]++;
        if (i == 0 || group_of[i] != group_of[i - 1])
            problem->n_groups++;
        group_start[problem->n_groups] = i + 1;
    }
    for (size_t g = 0; g < problem->n_classes; g++)
        if (class_size[g] == 0)
            Rf_error("Every class needs a sample.");
    if (problem->n_classes < 2)
        Rf_error("The search needs two classes.");
    problem->class_size = class_size;
    problem->group_start = group_start;
}

static void read_sizes(SEXP job, rn_search_problem *const problem)
{
    const size_t n_sizes = (size_t)Rf_xlength(element(job, "size"));
    const int *const sizes = rn_indices_from(element(job, "size"), n_sizes,
                                             rn_min_size(RN_MAX_PANEL, problem->n_markers), "size");
    problem->n_included = count_in(job, "n_included");
    problem->top = count_in(job, "top");
    for (size_t i = 0; i < n_sizes; i++) {
        const size_t size = (size_t)sizes[i] + 1;
        if (size < problem->n_included)
            Rf_error("A panel is too small for the included markers.");
        problem->wanted[size] = true;
        problem->max_size = rn_max_size(problem->max_size, size);
    }
    if (n_sizes == 0 || problem->top == 0)
        Rf_error("The search has nothing to keep.");
}

static rn_search_problem read_problem(SEXP job, const rn_context *const context)
{
    SEXP model = element(job, "model");
    rn_search_problem problem = {.n_betas = (size_t)Rf_xlength(element(model, "beta")),
                                 .bias = rn_flag_from(element(model, "bias"), "bias"),
                                 .diagonal_weight = number_in(model, "diagonal_weight"),
                                 .pooled_weight = number_in(model, "pooled_weight"),
                                 .panel_work = number_in(job, "panel_work")};
    problem.betas =
        rn_doubles_from(element(model, "beta"), rn_max_size(problem.n_betas, 1), "beta");
    read_samples(job, context, &problem);
    read_sizes(job, &problem);
    rn_search_plan(&problem, context);
    return problem;
}

/* One entry a panel. A row of `markers` is padded with zeros. */
static SEXP list_rankings(const rn_ranking *const rankings, const size_t max_size)
{
    size_t n = 0;
    for (size_t size = 1; size <= max_size; size++)
        n += rankings[size].count;
    if (n > INT_MAX)
        Rf_error("There are too many panels to return.");
    const char *names[] = {"size", "markers", "score", "accuracy", "beta", "n_tied", ""};
    SEXP result = PROTECT(Rf_mkNamed(VECSXP, names));
    int *const sizes = rn_new_integers_in(result, 0, n);
    int *const markers =
        INTEGER(SET_VECTOR_ELT(result, 1, Rf_allocMatrix(INTSXP, (int)n, (int)max_size)));
    double *const score = rn_new_doubles_in(result, 2, n);
    double *const accuracy = rn_new_doubles_in(result, 3, n);
    int *const beta = rn_new_integers_in(result, 4, n);
    double *const n_tied = rn_new_doubles_in(result, 5, max_size);
    for (size_t size = 1, row = 0; size <= max_size; size++) {
        n_tied[size - 1] = rankings[size].n_tied;
        for (size_t i = 0; i < rankings[size].count; i++, row++) {
            const rn_panel *const panel = &rankings[size].panels[i];
            sizes[row] = (int)size;
            score[row] = panel->score;
            accuracy[row] = panel->accuracy;
            beta[row] = panel->beta + 1;
            for (size_t at = 0; at < max_size; at++)
                markers[at * n + row] = at < size ? panel->markers[at] + 1 : 0;
        }
    }
    UNPROTECT(1);
    return result;
}

SEXP rn_search_with(const rn_search_kernel *const kernel, SEXP job, SEXP shard, SEXP engine)
{
    const rn_context context = rn_context_from(engine);
    const rn_search_problem problem = read_problem(job, &context);
    rn_search_shard part = {.index = count_in(shard, "index") - 1,
                            .count = count_in(job, "n_shards")};
    if (part.index >= part.count)
        Rf_error("There is no such shard.");
    memcpy(part.bounds + 1, rn_doubles_from(element(shard, "bounds"), problem.max_size, "bounds"),
           problem.max_size * sizeof(double));
    rn_ranking rankings[RN_MAX_PANEL + 1];
    rn_search(&problem, kernel, &part, &context, rankings);
    return list_rankings(rankings, problem.max_size);
}

SEXP ffi_search_shrunk(SEXP job, SEXP shard, SEXP engine)
{
    return rn_search_with(&rn_shrunk_search, job, shard, engine);
}
