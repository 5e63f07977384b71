#ifndef RN_COMMON_SIMD_LOGISTIC_H
#define RN_COMMON_SIMD_LOGISTIC_H

/* The activation of an RBM's unit, and its integral. Include this after begin.h. */

/* The logistic function of x is 1 / (1 + 2^(x * RN_TO_ODDS)). */
#define RN_TO_ODDS (-0x1.715476p0F)

/* 2^x to three parts in a million, which is ample for training, for |x| below 126. */
RN_INLINE vf vf_rough_exp2(const vf x)
{
    const vf shifted = x + 0x1.8p23F, r = x - (shifted - 0x1.8p23F);
    const vf high = (0.24024099F + r * 0.05590644F) + (r * r) * 0.009582856F;
    const vf series = (1.0F + r * 0.6931242F) + (r * r) * high;
    return (vf)((vf_bits)series + ((vf_bits)shifted << 23));
}

RN_INLINE vf vf_logistic(const vf x)
{
    const vf power = vf_min(vf_max(x * RN_TO_ODDS, vf_splat(-60.0F)), vf_splat(60.0F));
    return 1.0F / (1.0F + vf_rough_exp2(power));
}

/* log(1 + exp(x)), by the series of log(1 + e) = 2 atanh(e / (2 + e)) for e up to 1. */
RN_INLINE vf vf_softplus(const vf x)
{
    const vf e = vf_exp(-vf_abs(x)), s = e / (2.0F + e), z = s * s;
    const vf high = 2.0F / 7 + z * (2.0F / 9 + z * (2.0F / 11 + z * (2.0F / 13)));
    return vf_max(x, vf_splat(0.0F)) + s * (2.0F + z * (2.0F / 3 + z * (2.0F / 5 + z * high)));
}

#endif
