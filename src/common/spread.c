#include "common/spread.h"

#include <math.h>

#include "common/select.h"
#include "common/simd/rounding.h"
#include "common/threads.h"

/* Sums about the first value avoid cancellation; two of each run side by side. */
static double sum_of_squares(const double *const column, const int *const rows, const size_t n)
{
    const double origin = column[rows[0]];
    double even = 0, odd = 0, even_squares = 0, odd_squares = 0;
    /* The first row adds nothing, so it is left out when that makes the count even. */
    for (size_t i = n % 2; i < n; i += 2) {
        const double one = column[rows[i]] - origin, other = column[rows[i + 1]] - origin;
        even += one;
        odd += other;
        even_squares += one * one;
        odd_squares += other * other;
    }
    const double total = even + odd;
    const double result = even_squares + odd_squares - total * total / (double)n;
    return isfinite(result) ? result : HUGE_VAL;
}

void rn_most_variable(const rn_context *const context, const double *const values,
                      const size_t stride, const size_t n_columns, const int *const rows,
                      const size_t n_rows, const size_t n_wanted, int *const columns)
{
    double *const spread = RN_NEW(context, double, 2 * n_columns);
    double *const sorted = spread + n_columns;
    RN_OMP(parallel for num_threads(context->threads) schedule(static))
    for (size_t j = 0; j < n_columns; j++)
        sorted[j] = spread[j] = sum_of_squares(values + j * stride, rows, n_rows);
    const size_t cut = n_columns - n_wanted;
    rn_select(sorted, n_columns, cut);
    size_t ties_left = 0;
    for (size_t j = cut; j < n_columns; j++)
        ties_left += sorted[j] == sorted[cut];
    for (size_t j = 0, next = 0; j < n_columns; j++) {
        const bool takes_tie = spread[j] == sorted[cut] && ties_left > 0;
        if (spread[j] > sorted[cut] || takes_tie)
            columns[next++] = (int)j;
        ties_left -= takes_tie;
    }
}
