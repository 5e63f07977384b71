#include "common/simd/rounding.h"

#include <math.h>

#include "common/fences.h"
#include "common/select.h"
#include "common/simd/limits.h"

enum { FEWEST_VALUES = 8, N_BINS = 10 };

/* A value passes a fence only if the middle spans under a fifth of the range, and so lies within
 * three bins. That clears most columns without a selection. */
static bool is_crowded(const double *const values, const size_t n, const size_t n_middle,
                       const rn_fences range)
{
    size_t counts[N_BINS + 1] = {0};
    const double per_unit = N_BINS / (range.high - range.low);
    if (!(per_unit > 0 && per_unit < INFINITY))
        return false;
    for (size_t i = 0; i < n; i++)
        counts[(int)((values[i] - range.low) * per_unit)]++;
    for (size_t bin = 0; bin + 2 <= N_BINS; bin++)
        if (counts[bin] + counts[bin + 1] + counts[bin + 2] >= n_middle)
            return true;
    return false;
}

/* Several values beyond a fence may be carriers of a marker, but one or two say nothing. */
static double close_in(const double *const values, const size_t n, const double side,
                       const double fence)
{
    size_t n_beyond = 0;
    double next = -INFINITY;
    for (size_t i = 0; i < n; i++) {
        if (side * values[i] > fence)
            n_beyond++;
        else
            next = fmax(next, side * values[i]);
    }
    return n_beyond == 1 || n_beyond == 2 ? next : fence;
}

rn_fences rn_find_fences(const rn_isa isa, double *const values, const size_t n, const double reach)
{
    const rn_fences none = {-INFINITY, INFINITY};
    rn_limits limits;
    RN_PICK(isa, rn_find_limits)(values, n, &limits);
    const rn_fences range = {limits.least, limits.most};
    const size_t tail = (n + 9) / 10;
    if (n < FEWEST_VALUES || limits.n_missing > 0 || !is_crowded(values, n, n - 2 * tail, range))
        return none;
    rn_select(values, n, tail);
    const double low = values[tail];
    rn_select(values + tail, n - tail, n - 1 - 2 * tail);
    const double high = values[n - 1 - tail], margin = reach * (high - low);
    const rn_fences fences = {low - margin, high + margin};
    if (!(margin > 0 && (range.low < fences.low || range.high > fences.high)))
        return none;
    return (rn_fences){-close_in(values, n, -1, -fences.low), close_in(values, n, 1, fences.high)};
}
