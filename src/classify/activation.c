#include "classify/activation.h"

#include <string.h>

#include "classify/simd/activation.h"
#include "common/fences.h"
#include "common/select.h"
#include "common/simd/limits.h"

/* The plain moments are a stated formula, which gives way only to a value as far out as a fault. */
static const double fault_reach = 20;

static void learn_moments(const rn_isa isa, const double *const x, const size_t n,
                          double *const scaling, double *const held)
{
    memcpy(held, x, n * sizeof *x);
    rn_fences fences = rn_find_fences(isa, held, n, fault_reach);
    if (fences.high < INFINITY)
        fences = rn_find_fences(isa, held, n, RN_FENCE_REACH);
    for (size_t i = 0; i < n; i++)
        held[i] = rn_within(x[i], fences);
    /* Offsets from the first value make a constant marker's scale exactly zero. */
    double offset = 0, squares = 0;
    for (size_t i = 0; i < n; i++)
        offset += held[i] - held[0];
    const double centre = held[0] + offset / (double)n;
    for (size_t i = 0; i < n; i++)
        squares += (held[i] - centre) * (held[i] - centre);
    scaling[RN_CENTRE] = centre;
    scaling[RN_SCALE_BELOW] = scaling[RN_SCALE_ABOVE] = sqrt(squares / (double)(n - 1));
}

static void move_least_to_front(const rn_isa isa, double *const values, const size_t n)
{
    rn_limits limits;
    RN_PICK(isa, rn_find_limits)(values, n, &limits);
    size_t at = 0;
    while (at + 1 < n && values[at] != limits.least)
        at++;
    values[at] = values[0];
    values[0] = limits.least;
}

static rn_fences learn_sides(const rn_isa isa, const double *const x, const size_t n,
                             double *const scaling, double *const sorted)
{
    /* The middle two or three are averaged: a fit is shared, and must hold no patient's value. */
    const size_t first = n / 2 - 1, count = 2 + n % 2;
    memcpy(sorted, x, n * sizeof *x);
    const rn_fences fences = rn_find_fences(isa, sorted, n, RN_FENCE_REACH);
    rn_select(sorted, n, first);
    double offset = 0;
    for (size_t i = first + 1; i < first + count; i++) {
        move_least_to_front(isa, sorted + i, n - i);
        offset += sorted[i] - sorted[first];
    }
    const double median = sorted[first] + offset / (double)count;
    double sides[2];
    RN_PICK(isa, rn_sum_sides)(x, n, &fences, median, sides);
    const double below = sides[0], above = sides[1];
    /* sqrt(2 pi) makes each the standard deviation of normal values. Each side borrows an eighth
     * from the other, so that a marker at its floor in most samples still has both. */
    const double unit = 2.5066282746310002 / (8 * (double)n);
    scaling[RN_CENTRE] = median;
    scaling[RN_SCALE_BELOW] = unit * (7 * below + above);
    scaling[RN_SCALE_ABOVE] = unit * (7 * above + below);
    return fences;
}

void rn_activate_marker(const rn_isa isa, const double *const x, const size_t n, const double beta,
                        const bool robust, double *const scaling, double *const v)
{
    if (robust) {
        const rn_fences fences = learn_sides(isa, x, n, scaling, v);
        RN_PICK(isa, rn_activate)(x, n, &fences, scaling, beta, v);
        return;
    }
    learn_moments(isa, x, n, scaling, v);
    for (size_t i = 0; i < n; i++)
        v[i] = rn_activation(x[i], scaling, beta);
}
