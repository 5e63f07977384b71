#include "network/simd/naive_bayes.h"

#include "common/simd/begin.h"

/* Partial sums are as many at every vector width, and so give the same bits. */
enum { BLOCK = RN_MOST_DOUBLES };

RN_INLINE vd exponent(const double *const x, const double mean, const double inverse_sd)
{
    const vd z = (vd_load(x) - mean) * inverse_sd;
    return -0.5 * z * z;
}

double RN_KERNEL(rn_log_sum_gaussian)(const double *const x, const size_t n, const double mean,
                                      const double sd)
{
    const size_t whole = n / BLOCK * BLOCK;
    const double inverse_sd = 1 / sd;
    /* Infinite padding can never be the largest term, and adds nothing beside it. */
    double rest[BLOCK], partial[BLOCK];
    for (size_t i = 0; i < BLOCK; i++)
        rest[i] = whole + i < n ? x[whole + i] : (double)INFINITY;

    vd peaks = vd_splat(-INFINITY);
    for (size_t i = 0; i < whole + BLOCK; i += VD_LANES)
        peaks = vd_max(peaks, exponent(i < whole ? x + i : rest + (i - whole), mean, inverse_sd));
    double peak = peaks[0];
    for (int lane = 1; lane < VD_LANES; lane++)
        peak = peaks[lane] > peak ? peaks[lane] : peak;

    for (size_t part = 0; part < BLOCK; part += VD_LANES) {
        vd sum = vd_exp(exponent(rest + part, mean, inverse_sd) - peak);
        for (size_t i = part; i < whole; i += BLOCK)
            sum += vd_exp(exponent(x + i, mean, inverse_sd) - peak);
        vd_store(partial + part, sum);
    }
    double total = 0;
    for (size_t i = 0; i < BLOCK; i++)
        total += partial[i];
    return peak + log(total);
}

#include "common/simd/end.h"
