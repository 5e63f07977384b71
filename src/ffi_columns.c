/* Lists of columns, as data frames and file readers hold them. */

#include <limits.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

#include "ffi.h"

/* In the order of `column_kinds` in R. */
enum { KIND_OTHER = 1, KIND_FRACTIONAL, KIND_WHOLE, KIND_RUNNING };

/* Fewer consecutive numbers than this could be counts. */
enum { SHORTEST_RUN = 6 };
/* Columns transposed together: few enough that a cache line of each stays in the first cache. */
enum { TILE = 32 };
/* And rows: few enough that their part of the result is finished while it is in the second. */
enum { TILE_ROWS = 64 };

typedef struct {
    bool is_double;
    union {
        const double *doubles;
        const int *integers;
    };
} numbers;

static bool holds_numbers(SEXP column)
{
    return (TYPEOF(column) == REALSXP || TYPEOF(column) == INTSXP) && !Rf_isObject(column) &&
           !Rf_isArray(column);
}

static numbers numbers_of(SEXP column)
{
    if (TYPEOF(column) == REALSXP)
        return (numbers){.is_double = true, .doubles = REAL_RO(column)};
    return (numbers){.is_double = false, .integers = INTEGER_RO(column)};
}

static inline double number_at(const numbers column, const size_t i)
{
    if (column.is_double)
        return column.doubles[i];
    return column.integers[i] == NA_INTEGER ? NA_REAL : column.integers[i];
}

static int kind_of(SEXP column)
{
    if (!holds_numbers(column))
        return KIND_OTHER;
    const numbers x = numbers_of(column);
    const size_t n = (size_t)XLENGTH(column);
    for (size_t i = 0; x.is_double && i < n; i++)
        if (!isnan(x.doubles[i]) && x.doubles[i] != floor(x.doubles[i]))
            return KIND_FRACTIONAL;
    for (size_t i = 1; i < n; i++)
        if (number_at(x, i) - number_at(x, i - 1) != 1)
            return KIND_WHOLE;
    return n < SHORTEST_RUN ? KIND_WHOLE : KIND_RUNNING;
}

SEXP ffi_column_kinds(SEXP columns)
{
    if (TYPEOF(columns) != VECSXP)
        Rf_error("`columns` must be a list.");
    SEXP kinds = PROTECT(Rf_allocVector(INTSXP, XLENGTH(columns)));
    for (R_xlen_t j = 0; j < XLENGTH(columns); j++)
        INTEGER(kinds)[j] = kind_of(VECTOR_ELT(columns, j));
    UNPROTECT(1);
    return kinds;
}

static void bind_as_columns(const numbers *const x, const size_t n, const size_t p,
                            double *const out)
{
    for (size_t j = 0; j < p; j++) {
        if (x[j].is_double)
            memcpy(out + j * n, x[j].doubles, n * sizeof(double));
        else
            for (size_t i = 0; i < n; i++)
                out[j * n + i] = number_at(x[j], i);
    }
}

static void bind_as_rows(const numbers *const x, const size_t n, const size_t p, double *const out)
{
    for (size_t top = 0; top < n; top += TILE_ROWS) {
        const size_t bottom = rn_min_size(top + TILE_ROWS, n);
        for (size_t first = 0; first < p; first += TILE) {
            const size_t end = rn_min_size(first + TILE, p);
            for (size_t i = top; i < bottom; i++)
                for (size_t j = first; j < end; j++)
                    out[i * p + j] = number_at(x[j], i);
        }
    }
}

/* A double matrix whose columns, or rows if `as_rows`, are the vectors of `length` numbers. */
SEXP ffi_bind_columns(SEXP columns, SEXP length, SEXP as_rows)
{
    const size_t n = rn_count_from(length, "length"), p = (size_t)Rf_xlength(columns);
    const bool transpose = rn_flag_from(as_rows, "as_rows");
    if (TYPEOF(columns) != VECSXP || n > INT_MAX || p > INT_MAX)
        Rf_error("`columns` must be a list that fits a matrix.");
    numbers *const x = (numbers *)R_alloc(p + 1, sizeof(numbers));
    for (size_t j = 0; j < p; j++) {
        SEXP column = VECTOR_ELT(columns, (R_xlen_t)j);
        if (!holds_numbers(column) || (size_t)XLENGTH(column) != n)
            Rf_error("Each of `columns` must hold %.0f numbers.", (double)n);
        x[j] = numbers_of(column);
    }
    SEXP result =
        PROTECT(Rf_allocMatrix(REALSXP, (int)(transpose ? p : n), (int)(transpose ? n : p)));
    if (n > 0)
        (transpose ? bind_as_rows : bind_as_columns)(x, n, p, REAL(result));
    UNPROTECT(1);
    return result;
}

static bool is_plain_text(SEXP string)
{
    const unsigned char *const text = (const unsigned char *)CHAR(string);
    const int n = LENGTH(string);
    for (int i = 0; i < n; i++)
        if (text[i] < ' ' || text[i] > '~' || text[i] == '"')
            return false;
    return n == 0 || (text[0] != ' ' && text[n - 1] != ' ');
}

/* Whether every string is printable ASCII, with no quote and no outer space. */
SEXP ffi_is_plain_text(SEXP column)
{
    if (TYPEOF(column) != STRSXP)
        Rf_error("`column` must be text.");
    const SEXP *const strings = STRING_PTR_RO(column);
    const R_xlen_t n = XLENGTH(column);
    for (R_xlen_t i = 0; i < n; i++)
        if ((i == 0 || strings[i] != strings[i - 1]) && !is_plain_text(strings[i]))
            return Rf_ScalarLogical(FALSE);
    return Rf_ScalarLogical(TRUE);
}

/* A matrix with each value at its row and column, and NA elsewhere. `clash` is the first value that
 * differs from an earlier one in its cell, counted from one, or zero. */
SEXP ffi_cast_cells(SEXP values, SEXP rows, SEXP columns, SEXP n_rows, SEXP n_columns)
{
    const size_t n = rn_count_from(n_rows, "n_rows"), p = rn_count_from(n_columns, "n_columns");
    const size_t n_values = (size_t)Rf_xlength(values);
    const double *const x = rn_doubles_from(values, n_values, "values");
    const int *const row = rn_indices_from(rows, n_values, n, "rows");
    const int *const column = rn_indices_from(columns, n_values, p, "columns");
    const char *names[] = {"values", "clash", ""};
    SEXP result = PROTECT(Rf_mkNamed(VECSXP, names));
    double *const out = rn_new_matrix_in(result, 0, n, p);
    double *const clash = rn_new_doubles_in(result, 1, 1);
    for (size_t k = 0; k < n * p; k++)
        out[k] = NA_REAL;
    *clash = 0;
    for (size_t k = 0; k < n_values && *clash == 0; k++) {
        double *const cell = out + (size_t)column[k] * n + (size_t)row[k];
        if (isnan(x[k]))
            continue;
        if (!isnan(*cell) && *cell != x[k])
            *clash = (double)k + 1;
        *cell = x[k];
    }
    UNPROTECT(1);
    return result;
}

/* The slot of `string` in an open table of 2^bits row numbers, or the empty one that it would take.
 */
static size_t slot_of(const SEXP *const strings, const int *const table, const int bits,
                      SEXP string)
{
    size_t slot = (size_t)(((uint64_t)(uintptr_t)string * 0x9e3779b97f4a7c15u) >> (64 - bits));
    while (table[slot] != 0 && strings[table[slot] - 1] != string)
        slot = (slot + 1) & (((size_t)1 << bits) - 1);
    return slot;
}

/* As match(x, unique(x)) gives `code`, with the `first` row of each, for strings of one encoding.
 * Its table grows with the distinct strings, so it stays in the cache where R's own does not. */
SEXP ffi_group_strings(SEXP column)
{
    if (TYPEOF(column) != STRSXP || XLENGTH(column) > INT_MAX)
        Rf_error("`column` must be text, and not a long vector.");
    const SEXP *const strings = STRING_PTR_RO(column);
    const int n = LENGTH(column);
    const char *names[] = {"code", "first", ""};
    SEXP result = PROTECT(Rf_mkNamed(VECSXP, names));
    int *const code = rn_new_integers_in(result, 0, (size_t)n);
    int bits = 0, n_groups = 0, *table = NULL, *first = NULL;
    for (int i = 0; i < n; i++) {
        if ((size_t)n_groups >= ((size_t)1 << bits) / 4) {
            bits += 2;
            table = (int *)R_alloc((size_t)1 << bits, sizeof(int));
            memset(table, 0, sizeof(int) << bits);
            int *const longer = (int *)R_alloc((size_t)1 << (bits - 2), sizeof(int));
            for (int g = 0; g < n_groups; g++)
                longer[g] = table[slot_of(strings, table, bits, strings[first[g] - 1])] = first[g];
            first = longer;
        }
        int *const row = table + slot_of(strings, table, bits, strings[i]);
        if (*row == 0)
            *row = first[n_groups++] = i + 1;
        code[i] = *row == i + 1 ? n_groups : code[*row - 1];
    }
    int *const out = rn_new_integers_in(result, 1, (size_t)n_groups);
    for (int g = 0; g < n_groups; g++)
        out[g] = first[g];
    UNPROTECT(1);
    return result;
}
