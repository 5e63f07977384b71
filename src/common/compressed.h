#ifndef RN_COMMON_COMPRESSED_H
#define RN_COMMON_COMPRESSED_H

#include "common/context.h"

/* Blocks of cells are cut from sparse matrices, and become compressed columns with rising rows.
 * Each function comes in two halves, so that the caller can allocate in between: the first fills
 * the n_columns + 1 `starts`, and the second the `rows` and `values`. */
typedef struct {
    int *starts, *rows;
    double *values;
} rn_compressed;

/* Compressed rows, as files hold them: a row's columns may be in any order, or repeated. */
typedef struct {
    const int *widths;  /* the entries of each row */
    const int *columns; /* from 0 */
    const int *counts;  /* the values if they are integers, or else NULL */
    const double *values;
    size_t n_rows, n_columns;
} rn_by_row;

/* Zeros are dropped, and repeated entries summed. Returns false if a column is out of range. */
bool rn_count_turned(const rn_context *context, const rn_by_row *x, int *starts);
void rn_turn(const rn_context *context, const rn_by_row *x, const rn_compressed *out);

/* Some rows of compressed columns with rising rows. Row `first + k`, for k < `span`, becomes row
 * places[k] - 1, or is left out if that is -1. */
typedef struct {
    const int *starts, *rows;
    const double *values;
    const int *places;
    size_t n_columns, first, span;
} rn_some_rows;

void rn_count_taken(const rn_some_rows *x, int *starts);
void rn_take(const rn_context *context, const rn_some_rows *x, const rn_compressed *out);

/* The first of the rising rows[from] to rows[to - 1] that is at least `row`, or else `to`. */
static inline size_t rn_first_from(const int *const rows, size_t from, size_t to, const size_t row)
{
    while (from < to) {
        const size_t middle = from + (to - from) / 2;
        if ((size_t)rows[middle] < row)
            from = middle + 1;
        else
            to = middle;
    }
    return from;
}

#endif
