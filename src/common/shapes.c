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
    /* Several running limits, so that no comparison waits for the one before. */
    enum { LANES = 4 };
    double least[LANES] = {INFINITY, INFINITY, INFINITY, INFINITY};
    double most[LANES] = {-INFINITY, -INFINITY, -INFINITY, -INFINITY};
    for (size_t i = 0; i < n; i++) {
        least[i % LANES] = column[i] < least[i % LANES] ? column[i] : least[i % LANES];
        most[i % LANES] = column[i] > most[i % LANES] ? column[i] : most[i % LANES];
    }
    for (size_t lane = 0; lane < LANES; lane++) {
        shape.least = fmin(shape.least, least[lane]);
        shape.most = fmax(shape.most, most[lane]);
    }
    for (size_t i = 0; i < n; i++)
        shape.n_least += column[i] == shape.least;
    return shape;
}
