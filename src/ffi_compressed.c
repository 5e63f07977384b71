#include <limits.h>

#include "common/compressed.h"
#include "ffi.h"

static const int *integers_from(SEXP x, const char *const name)
{
    if (TYPEOF(x) != INTSXP || XLENGTH(x) >= INT_MAX)
        Rf_error("`%s` must hold integers.", name);
    return INTEGER_RO(x);
}

/* The slots of a dgCMatrix, of which only `p` is allocated. */
static SEXP new_slots(const size_t n_columns)
{
    const char *names[] = {"p", "i", "x", ""};
    SEXP slots = PROTECT(Rf_mkNamed(VECSXP, names));
    rn_new_integers_in(slots, 0, n_columns + 1);
    UNPROTECT(1);
    return slots;
}

static rn_compressed finish_slots(SEXP slots, const size_t n_columns)
{
    int *const starts = INTEGER(VECTOR_ELT(slots, 0));
    int *const rows = rn_new_integers_in(slots, 1, (size_t)starts[n_columns]);
    return (rn_compressed){starts, rows, rn_new_doubles_in(slots, 2, (size_t)starts[n_columns])};
}

/* NULL if a column is out of range, as in a damaged file. */
SEXP ffi_turn_rows(SEXP widths, SEXP columns, SEXP values, SEXP n_columns, SEXP engine)
{
    const rn_context context = rn_context_from(engine);
    const size_t n_values = (size_t)Rf_xlength(columns);
    const bool is_whole = TYPEOF(values) == INTSXP && (size_t)XLENGTH(values) == n_values;
    const rn_by_row x = {.widths = integers_from(widths, "widths"),
                         .columns = integers_from(columns, "columns"),
                         .counts = is_whole ? INTEGER_RO(values) : NULL,
                         .values = is_whole ? NULL : rn_doubles_from(values, n_values, "values"),
                         .n_rows = (size_t)Rf_xlength(widths),
                         .n_columns = rn_count_from(n_columns, "n_columns")};
    size_t total = 0;
    for (size_t row = 0; row < x.n_rows; row++)
        total += x.widths[row] < 0 ? n_values + 1 : (size_t)x.widths[row];
    if (total != n_values)
        Rf_error("`widths` must add up to the number of values.");
    SEXP slots = PROTECT(new_slots(x.n_columns));
    const bool is_valid = rn_count_turned(&context, &x, INTEGER(VECTOR_ELT(slots, 0)));
    if (is_valid) {
        const rn_compressed out = finish_slots(slots, x.n_columns);
        rn_turn(&context, &x, &out);
    }
    UNPROTECT(1);
    return is_valid ? slots : R_NilValue;
}

SEXP ffi_take_rows(SEXP starts, SEXP rows, SEXP values, SEXP first, SEXP places, SEXP engine)
{
    const rn_context context = rn_context_from(engine);
    const size_t n_values = (size_t)Rf_xlength(rows);
    const rn_some_rows x = {.starts = integers_from(starts, "starts"),
                            .rows = integers_from(rows, "rows"),
                            .values = rn_doubles_from(values, n_values, "values"),
                            .places = integers_from(places, "places"),
                            .n_columns = (size_t)Rf_xlength(starts) - 1,
                            .first = rn_count_from(first, "first"),
                            .span = (size_t)Rf_xlength(places)};
    bool is_valid = XLENGTH(starts) > 0 && x.starts[0] == 0;
    for (size_t j = 0; is_valid && j < x.n_columns; j++)
        is_valid = x.starts[j] <= x.starts[j + 1] && (size_t)x.starts[j + 1] <= n_values;
    if (!is_valid)
        Rf_error("The columns must lie within the values.");
    SEXP slots = PROTECT(new_slots(x.n_columns));
    rn_count_taken(&x, INTEGER(VECTOR_ELT(slots, 0)));
    const rn_compressed out = finish_slots(slots, x.n_columns);
    rn_take(&context, &x, &out);
    UNPROTECT(1);
    return slots;
}
