#include "network/simd/regulator_sets.h"

#include "common/simd/begin.h"

enum { TARGET = RN_SHORTLIST };

typedef double matrix_row[RN_SHORTLIST + 1][RN_MOST_DOUBLES];

typedef struct {
    const rn_target_block *block;
    rn_set_workspace *workspace;
    size_t lane; /* the first of this vector's lanes */
    double half_df, g, cost;
} walk;

/* Regresses candidate `a` out of the later candidates and the target. */
RN_INLINE void eliminate(const walk *const w, const size_t size, const size_t a, const vd inverse)
{
    matrix_row *const from = w->workspace->covariances[size];
    matrix_row *const to = w->workspace->covariances[size + 1];
    for (size_t b = a + 1; b <= TARGET; b++) {
        const vd slope = vd_load(from[a][b]) * inverse;
        for (size_t c = b; c <= TARGET; c++)
            vd_store(to[b][c], vd_load(from[b][c]) - slope * vd_load(from[a][c]));
    }
}

/* Records the variance left by every set that adds candidates from `next` on to the `size` of
 * `set`. The last candidate ends half of all sets, so it is taken without a call. */
static void extend_set(const walk *const w, const size_t size, const size_t next,
                       const unsigned set)
{
    enum { LAST = RN_SHORTLIST - 1 };
    matrix_row *const covariances = w->workspace->covariances[size];
    for (size_t a = next; a < RN_SHORTLIST; a++) {
        const vd inverse = 1.0 / vd_load(covariances[a][a]);
        const vd shared = vd_load(covariances[a][TARGET]);
        vd_store(w->workspace->weights[set | 1U << a],
                 vd_load(covariances[TARGET][TARGET]) - shared * shared * inverse);
        if (a + 1 == LAST) {
            const vd slope = vd_load(covariances[a][LAST]) * inverse;
            const vd own = vd_load(covariances[LAST][LAST]) - slope * vd_load(covariances[a][LAST]);
            const vd both = vd_load(covariances[LAST][TARGET]) - slope * shared;
            const vd left = vd_load(covariances[TARGET][TARGET]) - shared * inverse * shared;
            vd_store(w->workspace->weights[set | 3U << a], left - both * both * (1.0 / own));
        } else if (a < LAST) {
            eliminate(w, size, a, inverse);
            extend_set(w, size + 1, a + 1, set | 1U << a);
        }
    }
}

/* Turns the variance that each set leaves into its weight, the greatest of which is 1. Outside the
 * recursion, the logarithms of many sets overlap in the processor. */
static void weigh_sets(const walk *const w)
{
    rn_set_workspace *const sets = w->workspace;
    const double half_df = w->half_df, g = w->g;
    vd greatest = 0.0 - half_df * vd_log(1.0 + g * vd_load(sets->weights[0]));
    vd_store(sets->weights[0], greatest);
    vd_store(sets->log_priors[0], vd_splat(0));
    for (size_t a = 0; a < RN_SHORTLIST; a++) {
        const size_t half = (size_t)1 << a;
        const vd step = vd_load(w->block->log_prior_odds[a] + w->lane) - w->cost;
        for (size_t set = half; set < 2 * half; set++) {
            const vd prior = vd_load(sets->log_priors[set - half]) + step;
            const vd weight = prior - half_df * vd_log(1.0 + g * vd_load(sets->weights[set]));
            if (a + 1 < RN_SHORTLIST)
                vd_store(sets->log_priors[set], prior);
            vd_store(sets->weights[set], weight);
            greatest = vd_max(greatest, weight);
        }
    }
    for (size_t set = 0; set < RN_REGULATOR_SETS; set++)
        vd_store(sets->weights[set], vd_exp(vd_load(sets->weights[set]) - greatest));
}

/* The last candidate splits the sets in half. Adding the halves leaves the sets of the others. */
static void sum_over_sets(const walk *const w, rn_target_block *const block)
{
    rn_set_workspace *const sets = w->workspace;
    for (size_t a = RN_SHORTLIST; a-- > 0;) {
        const size_t half = (size_t)1 << a;
        vd without = vd_splat(0), with = vd_splat(0);
        for (size_t set = 0; set < half; set++) {
            const vd low = vd_load(sets->weights[set]), high = vd_load(sets->weights[half + set]);
            without += low;
            with += high;
            vd_store(sets->weights[set], low + high);
        }
        vd_store(block->log_bayes_factors[a] + w->lane,
                 vd_log(with) - vd_log(without) - vd_load(block->log_prior_odds[a] + w->lane));
    }
}

void RN_KERNEL(rn_weigh_regulator_sets)(rn_target_block *const block, const double df,
                                        const double g, rn_set_workspace *const workspace)
{
    for (size_t lane = 0; lane < RN_MOST_DOUBLES; lane += VD_LANES) {
        const walk w = {block, workspace, lane, df / 2, g, log1p(g) / 2};
        for (size_t a = 0; a <= TARGET; a++)
            for (size_t b = a; b <= TARGET; b++)
                vd_store(workspace->covariances[0][a][b],
                         vd_load(block->correlations[a][b] + lane));
        vd_store(workspace->weights[0], vd_load(workspace->covariances[0][TARGET][TARGET]));
        extend_set(&w, 0, 0, 0);
        weigh_sets(&w);
        sum_over_sets(&w, block);
    }
}

#include "common/simd/end.h"
