#include "outcome/simd/cox_block.h"

#include "common/simd/begin.h"

enum { MOST_STEPS = 40 };

/* Halley's step leaves an error of about its cube. */
static const double last_step = 2e-3;

/* Sums of weight * x^k, for k from 0 to 3. */
typedef struct {
    vd of[4];
} powers;

/* The gradient of the log likelihood, the information, and the information's derivative. */
typedef struct {
    vd gradient, information, bend;
} derivatives;

/* Standardises the values, with 0 for a gap, and makes `measured` 1 or 0. */
static void standardise(const size_t n, double *const x, double *const measured)
{
    const vd zero = {0}, one = vd_splat(1);
    vd count = {0}, sum = {0}, squares = {0};
    for (size_t i = 0; i < n; i++) {
        const vd value = vd_load(x + i * RN_COX_BLOCK);
        const vd_mask is_number = (vd_mask)(vd_abs(value) >= zero);
        const vd flag = vd_select(is_number, one, zero), kept = vd_select(is_number, value, zero);
        vd_store(measured + i * RN_COX_BLOCK, flag);
        vd_store(x + i * RN_COX_BLOCK, kept);
        count += flag;
        sum += kept;
    }
    const vd mean = sum / vd_max(count, one);
    for (size_t i = 0; i < n; i++) {
        const vd offset =
            (vd_load(x + i * RN_COX_BLOCK) - mean) * vd_load(measured + i * RN_COX_BLOCK);
        squares += offset * offset;
    }
    /* A constant's squares are rounding error. */
    const vd factor = vd_select((vd_mask)(squares > 1e-24 * count * mean * mean),
                                vd_sqrt((count - 1) / squares), zero);
    for (size_t i = 0; i < n; i++)
        vd_store(x + i * RN_COX_BLOCK, (vd_load(x + i * RN_COX_BLOCK) - mean) * factor *
                                           vd_load(measured + i * RN_COX_BLOCK));
}

RN_INLINE powers with_row(const powers sums, const vd weight, const vd x)
{
    const vd first = weight * x, second = first * x;
    return (powers){
        {sums.of[0] + weight, sums.of[1] + first, sums.of[2] + second, sums.of[3] + second * x}};
}

/* `flag` is 0 in the columns that lack this event's row. */
RN_INLINE derivatives with_event(const derivatives sums, const powers at_risk, const vd x,
                                 const vd flag)
{
    const vd scale = flag / vd_max(at_risk.of[0], vd_splat(1e-300));
    const vd mean = at_risk.of[1] * scale, square = at_risk.of[2] * scale;
    return (derivatives){sums.gradient + (x - mean), sums.information + (square - mean * mean),
                         sums.bend +
                             (at_risk.of[3] * scale - mean * (3.0 * square - 2.0 * mean * mean))};
}

/* Efron's rule: each of several tied events meets a risk set with a smaller share of them all. */
RN_INLINE derivatives with_ties(derivatives sums, const rn_cox_design *const design,
                                const size_t first, const powers at_risk, const powers tied,
                                const double *const x, const double *const measured)
{
    vd count = {0}, gone = {0};
    for (size_t i = first; i < design->ends[first]; i++)
        count += design->event[i] * vd_load(measured + i * RN_COX_BLOCK);
    const vd each = 1.0 / vd_max(count, vd_splat(1));
    for (size_t i = first; i < design->ends[first]; i++) {
        if (design->event[i] == 0)
            continue;
        const vd flag = vd_load(measured + i * RN_COX_BLOCK), share = gone * each;
        const powers left = {
            {at_risk.of[0] - share * tied.of[0], at_risk.of[1] - share * tied.of[1],
             at_risk.of[2] - share * tied.of[2], at_risk.of[3] - share * tied.of[3]}};
        sums = with_event(sums, left, vd_load(x + i * RN_COX_BLOCK), flag);
        gone += flag;
    }
    return sums;
}

RN_INLINE derivatives differentiate(const rn_cox_design *const design, const double *const x,
                                    const double *const measured, const vd beta, const bool at_zero)
{
    const vd zero = {0};
    const powers none = {{zero, zero, zero, zero}};
    derivatives sums = {zero, zero, zero};
    powers at_risk = none;
    for (size_t first = 0; first < design->n_rows; first = design->ends[first]) {
        const bool is_alone = design->ends[first] == first + 1;
        powers tied = none;
        for (size_t i = first; i < design->ends[first]; i++) {
            const vd value = vd_load(x + i * RN_COX_BLOCK);
            const vd flag = vd_load(measured + i * RN_COX_BLOCK);
            const vd weight = at_zero ? flag : flag * vd_exp(vd_min(beta * value, vd_splat(600)));
            at_risk = with_row(at_risk, weight, value);
            if (design->event[i] > 0 && is_alone)
                sums = with_event(sums, at_risk, value, flag);
            else if (design->event[i] > 0)
                tied = with_row(tied, weight, value);
        }
        if (!is_alone)
            sums = with_ties(sums, design, first, at_risk, tied, x, measured);
    }
    return sums;
}

/* A column stops by its own steps alone, so its neighbours in the vector change no bit. */
static void fit_columns(const rn_cox_design *const design, const double *const x,
                        const double *const measured, double *const effect, double *const error)
{
    const vd zero = {0}, half = vd_splat(0.5);
    vd beta = zero, information = zero, low = vd_splat(-INFINITY), high = vd_splat(INFINITY);
    vd moving = vd_splat(1);
    for (int steps = 0; steps < MOST_STEPS && vd_less_bits(zero, moving) != 0; steps++) {
        const derivatives at = steps == 0 ? differentiate(design, x, measured, beta, true)
                                          : differentiate(design, x, measured, beta, false);
        const vd_mask is_moving = (vd_mask)(moving > zero);
        const vd_mask can_move = is_moving & (vd_mask)(at.information > vd_splat(1e-9));
        const vd newton = at.gradient / at.information,
                 bent = half * newton * at.bend / at.information;
        const vd halley = newton / (1.0 + vd_min(vd_max(bent, -half), half));
        /* The maximum lies between `low` and `high`, and a step past either halves that range. */
        low = vd_select((vd_mask)(at.gradient > zero), beta, low);
        high = vd_select((vd_mask)(at.gradient < zero), beta, high);
        const vd next = beta + vd_min(vd_max(halley, vd_splat(-2)), vd_splat(2));
        const vd_mask is_last = (vd_mask)(vd_abs(halley) < vd_splat(last_step));
        const vd_mask is_inside = is_last | ((vd_mask)(next > low) & (vd_mask)(next < high));
        const vd step = vd_select(is_inside, next, half * (low + high)) - beta;
        const vd ahead = at.information + vd_select(is_last, step * at.bend, zero);
        information = vd_select(can_move, ahead, information);
        beta = vd_select(can_move, beta + step, beta);
        moving = vd_select(can_move & ~is_last, moving, zero);
    }
    const vd_mask is_known = (vd_mask)(information > zero);
    vd_store(effect, vd_select(is_known, beta, vd_splat(NAN)));
    vd_store(error, vd_select(is_known, 1.0 / vd_sqrt(information), vd_splat(NAN)));
}

void RN_KERNEL(rn_cox_block)(const rn_cox_design *const design, double *const block,
                             double *const scratch, double *const effect, double *const error)
{
    for (size_t lane = 0; lane < RN_COX_BLOCK; lane += VD_LANES) {
        standardise(design->n_rows, block + lane, scratch + lane);
        fit_columns(design, block + lane, scratch + lane, effect + lane, error + lane);
    }
}

#include "common/simd/end.h"
