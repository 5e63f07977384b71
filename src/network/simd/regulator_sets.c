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

RN_INLINE void record_set(const walk *const w, const unsigned set, const vd log_prior,
                          const vd unexplained)
{
    vd_store(w->workspace->weights[set], log_prior - w->half_df * vd_log(1.0 + w->g * unexplained));
}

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

/* Records the log weight of every set that adds candidates from `next` on to the `size` of `set`.
 */
static void extend_set(const walk *const w, const size_t size, const size_t next,
                       const unsigned set, const double *const log_prior)
{
    matrix_row *const covariances = w->workspace->covariances[size];
    for (size_t a = next; a < RN_SHORTLIST; a++) {
        const vd inverse = 1.0 / vd_load(covariances[a][a]);
        const vd shared = vd_load(covariances[a][TARGET]);
        const vd prior =
            vd_load(log_prior) + (vd_load(w->block->log_prior_odds[a] + w->lane) - w->cost);
        record_set(w, set | 1U << a, prior,
                   vd_load(covariances[TARGET][TARGET]) - shared * shared * inverse);
        if (a + 1 < RN_SHORTLIST) {
            double extended[VD_LANES];
            vd_store(extended, prior);
            eliminate(w, size, a, inverse);
            extend_set(w, size + 1, a + 1, set | 1U << a, extended);
        }
    }
}

/* Turns log weights into weights, the greatest of which is 1. */
static void exponentiate(rn_set_workspace *const sets)
{
    vd greatest = vd_load(sets->weights[0]);
    for (size_t set = 1; set < RN_REGULATOR_SETS; set++)
        greatest = vd_max(greatest, vd_load(sets->weights[set]));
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
    const double even_odds[VD_LANES] = {0};
    for (size_t lane = 0; lane < RN_MOST_DOUBLES; lane += VD_LANES) {
        const walk w = {block, workspace, lane, df / 2, g, log1p(g) / 2};
        for (size_t a = 0; a <= TARGET; a++)
            for (size_t b = a; b <= TARGET; b++)
                vd_store(workspace->covariances[0][a][b],
                         vd_load(block->correlations[a][b] + lane));
        record_set(&w, 0, vd_load(even_odds), vd_load(workspace->covariances[0][TARGET][TARGET]));
        extend_set(&w, 0, 0, 0, even_odds);
        exponentiate(workspace);
        sum_over_sets(&w, block);
    }
}

#include "common/simd/end.h"
