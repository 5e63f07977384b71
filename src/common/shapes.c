#include <math.h>

#include "common/shapes.h"

rn_column_shape rn_shape_of(const double *const column, const size_t n)
{
    double seen[RN_MOST_CODES + 1] = {0};
    rn_column_shape shape = {0, true, INFINITY, -INFINITY, 0};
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
    for (size_t i = 0; i < n; i++) {
        shape.least = column[i] < shape.least ? column[i] : shape.least;
        shape.most = column[i] > shape.most ? column[i] : shape.most;
    }
    for (size_t i = 0; i < n; i++)
        shape.n_least += column[i] == shape.least;
    return shape;
}
