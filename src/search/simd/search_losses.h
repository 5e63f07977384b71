/* Part of search_sweep.c: from each class's density to a lower bound on the Brier loss. */

/* A loss is one long chain of operations, so panels go through each step several at a time. */
enum { TOGETHER = 4 };

/* 2^x in place, to within RN_EXP2_ERROR, for x between -126 and 127. */
RN_INLINE void rough_exp2(vf x[TOGETHER])
{
    vf shifted[TOGETHER], series[TOGETHER];
    RN_EACH(k, TOGETHER, shifted[k] = x[k] + 0x1.8p23F);
    RN_EACH(k, TOGETHER, x[k] -= shifted[k] - 0x1.8p23F);
    RN_EACH(k, TOGETHER, series[k] = vf_fused(x[k], vf_splat(0.05517167F), vf_splat(0.24261113F)));
    RN_EACH(k, TOGETHER, series[k] = vf_fused(x[k], series[k], vf_splat(0.69326099F)));
    RN_EACH(k, TOGETHER, series[k] = vf_fused(x[k], series[k], vf_splat(0.99992807F)));
    RN_EACH(k, TOGETHER, x[k] = (vf)((vf_bits)series[k] + ((vf_bits)shifted[k] << 23)));
}

RN_INLINE vf none_if_nan(const vf loss)
{
    return vf_max(loss, vf_splat(0));
}

/* The ceiling on the odds only lowers the loss. */
RN_INLINE void two_class_losses(const vf *const head, density (*const queue)[2], vf *const losses)
{
    const vf_mask is_first = (vf_mask)(head[RN_LANE_LABEL] == 0.0F);
    const vf sign = 1.0F - (head[RN_LANE_LABEL] + head[RN_LANE_LABEL]);
    const vf weight = head[RN_LANE_WEIGHT] + head[RN_LANE_WEIGHT];
    for (size_t first = 0; first < VF_LANES; first += TOGETHER) {
        density(*const d)[2] = queue + first;
        vf wrong[TOGETHER], total[TOGETHER];
        RN_EACH(k, TOGETHER, wrong[k] = (d[k][0].energy - d[k][1].energy) * sign);
        RN_EACH(k, TOGETHER,
                wrong[k] = vf_max(vf_min(wrong[k], vf_splat(70)), vf_splat(-RN_ENERGY_RANGE)));
        rough_exp2(wrong);
        RN_EACH(k, TOGETHER, wrong[k] *= vf_select(is_first, d[k][1].height, d[k][0].height));
        RN_EACH(k, TOGETHER,
                total[k] = wrong[k] + vf_select(is_first, d[k][0].height, d[k][1].height));
        RN_EACH(k, TOGETHER, total[k] = vf_rough_reciprocal(total[k]));
        RN_EACH(k, TOGETHER, wrong[k] *= total[k]);
        RN_EACH(k, TOGETHER, wrong[k] *= wrong[k]);
        RN_EACH(k, TOGETHER, losses[first + k] = none_if_nan(wrong[k] * weight));
    }
}

RN_INLINE const density *in_class(density (*const panel)[2], const size_t g)
{
    return &panel[g / 2 * RN_QUEUE_LENGTH][g % 2];
}

/* The margins can only lower a wrong class's density, by at most exp(x) with x rising in its
 * energy, and so they may raise another's probability. This is a share of sum(p^2) that is safe:
 * exp(x) <= 1 + x (1 + largest x) while the largest is under 1.75. */
RN_INLINE vf safe_share(const vf margin, const vf offset, const vf mean_energy,
                        const vf highest_energy)
{
    const vf slope = 1.4F * margin, intercept = 0.7F * offset;
    const vf mean = vf_fused(slope, mean_energy, intercept);
    const vf largest = vf_fused(slope, highest_energy, intercept);
    const vf share = vf_max(vf_fused_minus(mean + mean, 1.0F + largest, vf_splat(1)), vf_splat(0));
    return vf_select((vf_mask)(largest < 1.75F), share, vf_splat(0));
}

/* The loss is w^2 + sum(p^2) over the wrong classes, whose probabilities add up to w. */
RN_INLINE void many_class_losses(const vf *const head, density (*const queue)[2],
                                 const size_t n_classes, const vf largest_offset, vf *const losses)
{
    const vf zero = vf_splat(0);
    for (size_t first = 0; first < VF_LANES; first += TOGETHER) {
        density(*const d)[2] = queue + first;
        vf lowest[TOGETHER], highest[TOGETHER];
        RN_EACH(k, TOGETHER, lowest[k] = highest[k] = d[k][0].energy);
        for (size_t g = 1; g < n_classes; g++) {
            RN_EACH(k, TOGETHER, lowest[k] = vf_min(lowest[k], in_class(d + k, g)->energy));
            RN_EACH(k, TOGETHER, highest[k] = vf_max(highest[k], in_class(d + k, g)->energy));
        }
        vf total[TOGETHER] = {{0}}, wrong[TOGETHER] = {{0}}, squares[TOGETHER] = {{0}};
        vf energy[TOGETHER] = {{0}};
        vf label = head[RN_LANE_LABEL];
        for (size_t g = 0; g < n_classes; g++, label -= 1.0F) {
            const vf_mask is_own = (vf_mask)(label == 0.0F);
            vf value[TOGETHER];
            RN_EACH(k, TOGETHER,
                    value[k] =
                        vf_max(lowest[k] - in_class(d + k, g)->energy, vf_splat(-RN_ENERGY_RANGE)));
            rough_exp2(value);
            RN_EACH(k, TOGETHER, value[k] *= in_class(d + k, g)->height);
            RN_EACH(k, TOGETHER, total[k] += value[k]);
            RN_EACH(k, TOGETHER, value[k] = vf_select(is_own, zero, value[k]));
            RN_EACH(k, TOGETHER, wrong[k] += value[k]);
            RN_EACH(k, TOGETHER,
                    energy[k] = vf_fused(value[k], in_class(d + k, g)->energy, energy[k]));
            RN_EACH(k, TOGETHER, squares[k] = vf_fused(value[k], value[k], squares[k]));
        }
        for (size_t k = 0; k < TOGETHER; k++) {
            const vf scale = vf_rough_reciprocal(total[k]);
            const vf trust =
                safe_share(head[RN_LANE_MARGIN], largest_offset, energy[k] * scale, highest[k]);
            losses[first + k] = none_if_nan(vf_fused(squares[k], trust, wrong[k] * wrong[k]) *
                                            scale * (scale * head[RN_LANE_WEIGHT]));
        }
    }
}
