#include <math.h>

#include "common/shapes.h"

rn_column_shape rn_shape_of(const rn_isa isa, const double *const column, const size_t n)
{
    double seen[RN_MOST_CODES + 1] = {0};
    rn_column_shape shape = {.is_whole = true};
    for (size_t i = 0; i < n && (shape.is_whole || shape.n_distinct <= RN_MOST_CODES); i++) {
        const double value = column[i];
        if (isnan(value))
            continue;
        if (shape.n_distinct <= RN_MOST_CODES) {
            int k = 0;
            seen[shape.n_distinct] = value;
            while (seen[k] != value)
                k++;
            shape.n_distinct += k == shape.n_distinct;
        }
        shape.is_whole &= fabs(value) < 1e15 && value == (double)(long long)value;
    }
    RN_PICK(isa, rn_find_limits)(column, n, &shape.limits);
    shape.n_least = (int)RN_PICK(isa, rn_count_equal)(column, n, shape.limits.least);
    return shape;
}

enum { COLUMNS_AHEAD = 8 };

void rn_limits_in_rows(const rn_submatrix *const x, double *const least, double *const most)
{
    for (size_t j = 0; j < x->n_columns; j++) {
        const double *const column = rn_column_of(x, j);
        /* The rows are few and far apart, which the processor cannot foresee. */
        for (size_t i = 0; j + COLUMNS_AHEAD < x->n_columns && i < x->n_rows && i < COLUMNS_AHEAD;
             i++)
            __builtin_prefetch(rn_column_of(x, j + COLUMNS_AHEAD) + x->rows[i]);
        double low = INFINITY, high = -INFINITY;
        for (size_t i = 0; i < x->n_rows; i++) {
            const double value = column[x->rows[i]];
            low = value < low ? value : low;
            high = value > high ? value : high;
        }
        least[j] = low;
        most[j] = high;
    }
}
