#include "common/compressed.h"

#include <limits.h>
#include <math.h>
#include <string.h>

#include "common/threads.h"

static double value_at(const rn_by_row *const x, const size_t k)
{
    if (x->counts == NULL)
        return x->values[k];
    /* The least integer stands for a missing value. */
    return x->counts[k] == INT_MIN ? (double)NAN : (double)x->counts[k];
}

bool rn_count_turned(const rn_context *const context, const rn_by_row *const x, int *const starts)
{
    size_t *const last_seen = RN_NEW(context, size_t, x->n_columns + 1);
    memset(starts, 0, (x->n_columns + 1) * sizeof *starts);
    size_t k = 0;
    for (size_t row = 1; row <= x->n_rows; row++) {
        for (const size_t end = k + (size_t)x->widths[row - 1]; k < end; k++) {
            const size_t column = (size_t)x->columns[k];
            if (column >= x->n_columns)
                return false;
            if (value_at(x, k) == 0)
                continue;
            starts[column + 1] += last_seen[column] != row;
            last_seen[column] = row;
        }
    }
    for (size_t column = 0; column < x->n_columns; column++)
        starts[column + 1] += starts[column];
    return true;
}

void rn_turn(const rn_context *const context, const rn_by_row *const x,
             const rn_compressed *const out)
{
    typedef struct {
        int next, last_seen;
    } cursor;
    cursor *const cursors = RN_NEW(context, cursor, x->n_columns + 1);
    for (size_t column = 0; column < x->n_columns; column++)
        cursors[column] = (cursor){out->starts[column], -1};
    size_t k = 0;
    for (int row = 0; (size_t)row < x->n_rows; row++) {
        for (const size_t end = k + (size_t)x->widths[row]; k < end; k++) {
            cursor *const at = cursors + x->columns[k];
            const double value = value_at(x, k);
            if (value == 0)
                continue;
            if (at->last_seen == row) {
                out->values[at->next - 1] += value;
                continue;
            }
            at->last_seen = row;
            out->rows[at->next] = row;
            out->values[at->next++] = value;
        }
    }
}

/* The new row of entry k, or -1. Rows that do not rise must not lead outside `places`. */
static int place_of(const rn_some_rows *const x, const size_t k)
{
    const size_t offset = (size_t)x->rows[k] - x->first;
    return offset < x->span ? x->places[offset] - 1 : -1;
}

static size_t entry_from(const rn_some_rows *const x, const size_t column, const size_t row)
{
    return rn_first_from(x->rows, (size_t)x->starts[column], (size_t)x->starts[column + 1], row);
}

void rn_count_taken(const rn_some_rows *const x, int *const starts)
{
    starts[0] = 0;
    for (size_t column = 0; column < x->n_columns; column++) {
        const size_t end = entry_from(x, column, x->first + x->span);
        int n = 0;
        for (size_t k = entry_from(x, column, x->first); k < end; k++)
            n += place_of(x, k) >= 0;
        starts[column + 1] = starts[column] + n;
    }
}

void rn_take(const rn_context *const context, const rn_some_rows *const x,
             const rn_compressed *const out)
{
    (void)context;
    RN_OMP(parallel for schedule(dynamic, 256) num_threads(context->threads))
    for (size_t column = 0; column < x->n_columns; column++) {
        int next = out->starts[column];
        for (size_t k = entry_from(x, column, x->first); next < out->starts[column + 1]; k++) {
            out->rows[next] = place_of(x, k);
            out->values[next] = x->values[k];
            next += out->rows[next] >= 0;
        }
    }
}
