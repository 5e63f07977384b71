#ifndef RN_COMMON_SIMD_VECTOR_MATH_H
#define RN_COMMON_SIMD_VECTOR_MATH_H

/* exp and log to within a few units in the last place, with the same bits at any width. */

/* Arguments are clamped to [-700, 700], so the result is always finite and positive. */
RN_INLINE vd vd_exp(vd x)
{
    x = vd_min(vd_max(x, vd_splat(-700.0)), vd_splat(700.0));
    /* Adding 1.5 * 2^52 rounds to an integer and leaves it in the low bits. */
    const vd shifted = x * 0x1.71547652b82fep0 + 0x1.8p52, k = shifted - 0x1.8p52;
    const vd r = (x - k * 0x1.62e42feep-1) - k * 0x1.a39ef35793c76p-33, r2 = r * r, r4 = r2 * r2;
    const vd low = (0.5 + r * (1.0 / 6)) + r2 * (1.0 / 24 + r * (1.0 / 120));
    const vd middle = (1.0 / 720 + r * (1.0 / 5040)) + r2 * (1.0 / 40320 + r * (1.0 / 362880));
    const vd high = (1.0 / 3628800 + r * (1.0 / 39916800)) + r2 * (1.0 / 479001600);
    const vd series = 1.0 + (r + r2 * (low + r4 * (middle + r4 * high)));
    return (vd)((vd_bits)series + ((vd_bits)shifted << 52));
}

/* For positive, finite, normal x. */
RN_INLINE vd vd_log(const vd x)
{
    /* x = m * 2^k with m between sqrt(1/2) and sqrt(2). */
    const vd_bits exponent = ((vd_bits)x + UINT64_C(0x00095F619980C433)) >> 52;
    const vd k = (vd)(exponent | UINT64_C(0x4330000000000000)) - (0x1p52 + 1023);
    const vd m = (vd)((vd_bits)x - ((exponent - 1023) << 52));
    const vd s = (m - 1.0) / (m + 1.0), z = s * s, z2 = z * z, z4 = z2 * z2;
    const vd low = (2.0 / 3 + z * (2.0 / 5)) + z2 * (2.0 / 7 + z * (2.0 / 9));
    const vd high = (2.0 / 11 + z * (2.0 / 13)) + z2 * (2.0 / 15 + z * (2.0 / 17));
    return k * 0x1.62e42fefa39efp-1 + s * (2.0 + z * (low + z4 * (high + z4 * (2.0 / 19))));
}

/* Arguments are clamped to [-80, 80], so the result is always finite and positive. */
RN_INLINE vf vf_exp(vf x)
{
    x = vf_min(vf_max(x, vf_splat(-80.0F)), vf_splat(80.0F));
    const vf shifted = x * 0x1.715476p0F + 0x1.8p23F, k = shifted - 0x1.8p23F;
    const vf r = (x - k * 0x1.62e4p-1F) - k * 0x1.7f7d1cp-20F, r2 = r * r;
    const vf high = (1.0F / 24 + r * (1.0F / 120)) + r2 * (1.0F / 720);
    const vf series = 1.0F + (r + r2 * ((0.5F + r * (1.0F / 6)) + r2 * high));
    return (vf)((vf_bits)series + ((vf_bits)shifted << 23));
}

/* With (1 + r) / (1 - r) = 2^k m and m close to 1, atanh(r) = k log(2) / 2 + atanh(s), where
 * s = (m - 1) / (m + 1) is small enough for a short series. */
RN_INLINE vf vf_atanh(const vf r)
{
    const vf above = 1.0F + r, below = 1.0F - r;
    const vf_mask k = ((vf_mask)above - (vf_mask)below + (1 << 22)) >> 23;
    const vf scaled = (vf)((vf_bits)below + ((vf_bits)k << 23));
    const vf s = (above - scaled) / (above + scaled), s2 = s * s;
    const vf series = s + s * s2 * (1.0F / 3 + s2 * (1.0F / 5 + s2 * (1.0F / 7)));
    return __builtin_convertvector(k, vf) * 0x1.62e43p-2F + series;
}

#endif
