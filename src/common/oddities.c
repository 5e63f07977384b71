#include "common/simd/rounding.h"

#include <math.h>

#include "common/oddities.h"

rn_column_shape rn_shape_of(const double *const column, const size_t n)
{
    double seen[RN_MOST_CODES + 1] = {0}, last = NAN, least = INFINITY, most = -INFINITY;
    bool rises = false, falls = false, is_whole = true;
    int n_distinct = 0;
    for (size_t i = 0; i < n && (is_whole || n_distinct <= RN_MOST_CODES); i++) {
        const double value = column[i];
        if (isnan(value))
            continue;
        if (n_distinct <= RN_MOST_CODES) {
            int k = 0;
            seen[n_distinct] = value;
            while (seen[k] != value)
                k++;
            n_distinct += k == n_distinct;
        }
        is_whole &= fabs(value) < 1e15 && value == (double)(long long)value;
        rises |= value > last;
        falls |= value < last;
        least = value < least ? value : least;
        most = value > most ? value : most;
        last = value;
    }
    return (rn_column_shape){n_distinct, is_whole, !(rises && falls), most - least};
}

/* `top` holds the n greatest values so far, in falling order. */
static inline void keep_greatest(double *const top, const size_t n, const double value)
{
    if (!(value > top[n - 1]))
        return;
    size_t k = n - 1;
    for (; k > 0 && top[k - 1] < value; k--)
        top[k] = top[k - 1];
    top[k] = value;
}

/* A value far beyond the bulk holds much of the column's variance, even if all the trimmed values
 * lie as far out. Most columns are cleared by this one pass. */
static bool has_long_tail(const double *const column, const size_t n, const size_t n_trimmed)
{
    size_t first = 0, count = 0;
    while (first < n && isnan(column[first]))
        first++;
    double sum = 0, squares = 0, least = 0, most = 0;
    for (size_t i = first; i < n; i++) {
        const double step = column[i] == column[i] ? column[i] - column[first] : 0;
        count += column[i] == column[i];
        sum += step;
        squares += step * step;
        least = step < least ? step : least;
        most = step > most ? step : most;
    }
    const double mean = sum / (double)count, furthest = fmax(most - mean, mean - least);
    return furthest * furthest * ((double)n_trimmed + (double)count / 100) >
           0.45 * (squares - sum * mean);
}

rn_column_bulk rn_bulk_of(const double *const column, const size_t n, const size_t n_trimmed)
{
    if (!has_long_tail(column, n, n_trimmed))
        return (rn_column_bulk){0, 0, 0, 0};
    double top[RN_MOST_TRIMMED + 1], negated_bottom[RN_MOST_TRIMMED + 1];
    for (size_t k = 0; k <= n_trimmed; k++)
        top[k] = negated_bottom[k] = -INFINITY;
    for (size_t i = 0; i < n; i++) {
        keep_greatest(top, n_trimmed + 1, column[i]);
        keep_greatest(negated_bottom, n_trimmed + 1, -column[i]);
    }
    const double low = -negated_bottom[n_trimmed], high = top[n_trimmed];
    double sum = 0, squares = 0;
    size_t count = 0, at_low = 0, at_high = 0;
    for (size_t i = 0; i < n; i++)
        if (column[i] >= low && column[i] <= high) {
            const double step = column[i] - low;
            count++;
            at_low += column[i] == low;
            at_high += column[i] == high;
            sum += step;
            squares += step * step;
        }
    const bool is_told = count >= 6 && 2 * at_low <= count && 2 * at_high <= count;
    const double variance = (squares - sum * sum / (double)count) / (double)(count - 1);
    return (rn_column_bulk){low, high, is_told && variance > 0 ? sqrt(variance) : 0,
                            fmax(top[0] - high, low + negated_bottom[0])};
}
