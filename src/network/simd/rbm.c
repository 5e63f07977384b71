#include "network/simd/rbm.h"

#include "common/simd/begin.h"
#include "common/simd/logistic.h"

enum { CHUNK = 32 };

/* A hidden unit's parameters, or a gradient with respect to them. */
typedef struct {
    vf bias, source, target;
} unit;

RN_INLINE vf unit_input(const unit hidden, const vf source, const vf target)
{
    return hidden.bias + hidden.source * source + hidden.target * target;
}

RN_INLINE unit add_case(const unit sum, const vf activation, const vf source, const vf target)
{
    return (unit){sum.bias + activation, sum.source + activation * source,
                  sum.target + activation * target};
}

/* Sums of the activation, alone and times each gene, over the samples. `to_odds` is a hidden unit
 * times RN_TO_ODDS. */
RN_INLINE unit real_phase(const unit to_odds, const size_t n_samples, const float *const source,
                          const float *const target)
{
    unit sum = {{0}, {0}, {0}};
    /* Three short loops keep more operations in flight than one with a long chain. */
    for (size_t start = 0; start < n_samples; start += CHUNK) {
        const size_t count = rn_min_size(CHUNK, n_samples - start);
        const float *const a = source + start * RN_RBM_BLOCK, *const b =
                                                                  target + start * RN_RBM_BLOCK;
        vf odds[CHUNK];
        for (size_t i = 0; i < count; i++)
            odds[i] =
                unit_input(to_odds, vf_load(a + i * RN_RBM_BLOCK), vf_load(b + i * RN_RBM_BLOCK));
        for (size_t i = 0; i < count; i++)
            odds[i] = vf_rough_exp2(odds[i]);
        for (size_t i = 0; i < count; i++)
            sum = add_case(sum, 1.0F / (1.0F + odds[i]), vf_load(a + i * RN_RBM_BLOCK),
                           vf_load(b + i * RN_RBM_BLOCK));
    }
    return sum;
}

/* Their means over the shuffled pairings. On a grid, the odds are a product of two factors. */
RN_INLINE unit shuffled_phase(const unit to_odds, const rn_quadrature source,
                              const rn_quadrature target)
{
    vf source_odds[RN_RBM_MOST_NODES];
    for (size_t i = 0; i < source.size; i++)
        source_odds[i] = vf_rough_exp2(to_odds.bias + to_odds.source * source.nodes[i]);
    unit mean = {{0}, {0}, {0}};
    for (size_t j = 0; j < target.size; j++) {
        const vf target_odds = vf_rough_exp2(to_odds.target * target.nodes[j]);
        vf alone = {0}, times_source = {0};
        for (size_t i = 0; i < source.size; i++) {
            const vf activation = source.mass[i] / (1.0F + source_odds[i] * target_odds);
            alone += activation;
            times_source += activation * source.nodes[i];
        }
        mean.bias += target.mass[j] * alone;
        mean.source += target.mass[j] * times_source;
        mean.target += target.mass[j] * target.nodes[j] * alone;
    }
    return mean;
}

/* One epoch of contrastive learning: the real pairing against the shuffled ones. */
RN_INLINE unit learn(const unit hidden, const rn_rbm_design *const design,
                     const float *const source, const float *const target)
{
    const unit to_odds = {hidden.bias * RN_TO_ODDS, hidden.source * RN_TO_ODDS,
                          hidden.target * RN_TO_ODDS};
    const unit real = real_phase(to_odds, design->n_samples, source, target);
    const unit shuffled = shuffled_phase(to_odds, design->source, design->target);
    const float share = 1.0F / (float)design->n_samples, rate = design->rate;
    return (unit){hidden.bias + rate * (share * real.bias - shuffled.bias),
                  hidden.source + rate * (share * real.source - shuffled.source),
                  hidden.target + rate * (share * real.target - shuffled.target)};
}

RN_INLINE vf unit_gap(const unit hidden, const rn_rbm_design *const design,
                      const float *const source, const float *const target)
{
    vf real = {0}, shuffled = {0};
    for (size_t i = 0; i < design->n_samples; i++)
        real += vf_softplus(unit_input(hidden, vf_load(source + i * RN_RBM_BLOCK),
                                       vf_load(target + i * RN_RBM_BLOCK)));
    for (size_t j = 0; j < design->target.size; j++)
        for (size_t i = 0; i < design->source.size; i++) {
            const vf a = vf_splat(design->source.nodes[i]), b = vf_splat(design->target.nodes[j]);
            shuffled += design->source.mass[i] * design->target.mass[j] *
                        vf_softplus(unit_input(hidden, a, b));
        }
    return real / (float)design->n_samples - shuffled;
}

void RN_KERNEL(rn_rbm_block_gaps)(const rn_rbm_design *const design, const float *const source,
                                  const float *const target, float gaps[RN_RBM_BLOCK])
{
    for (size_t lane = 0; lane < RN_RBM_BLOCK; lane += VF_LANES) {
        vf gap = {0};
        /* The free energy is a sum over hidden units, so each learns on its own. */
        for (size_t k = 0; k < design->n_hidden; k++) {
            unit hidden = {vf_splat(design->bias[k]), vf_splat(design->weight[k]), {0}};
            for (int epoch = 0; epoch < design->epochs; epoch++)
                hidden = learn(hidden, design, source + lane, target + lane);
            gap += unit_gap(hidden, design, source + lane, target + lane);
        }
        vf_store(gaps + lane, vf_max(gap, vf_splat(0.0F)));
    }
}

#include "common/simd/end.h"
