#ifndef RN_COMMON_SIMD_VECTOR_ROUGH_H
#define RN_COMMON_SIMD_VECTOR_ROUGH_H

/* Operations whose last bits depend on the instruction set. Use them only in a filter whose
 * survivors are computed again. */

/* The largest relative error of the two estimates below, for normal arguments and results. */
#if RN_VECTOR_BYTES < 64 && defined(RN_X86)
#define VF_ROUGH_ERROR 0x1.8p-12
#else
#define VF_ROUGH_ERROR 0x1p-14
#endif

RN_INLINE vf vf_rough_reciprocal(const vf x)
{
#if RN_VECTOR_BYTES == 64
    return _mm512_rcp14_ps(x);
#elif defined(RN_X86)
    return RN_X86(rcp_ps)(x);
#else
    return 1.0F / x;
#endif
}

RN_INLINE vf vf_rough_inverse_sqrt(const vf x)
{
#if RN_VECTOR_BYTES == 64
    return _mm512_rsqrt14_ps(x);
#elif defined(RN_X86)
    return RN_X86(rsqrt_ps)(x);
#else
    return 1.0F / vf_sqrt(x);
#endif
}

/* c - a * b, rounded once or twice as the instruction set allows. */
RN_INLINE vf vf_fused_minus(const vf a, const vf b, const vf c)
{
#if RN_VECTOR_BYTES > 16
    return RN_X86(fnmadd_ps)(a, b, c);
#else
    return c - a * b;
#endif
}

/* In each run of four lanes, the sums of neighbours: a's two, then b's. */
RN_INLINE vf vf_fold_lanes(const vf a, const vf b)
{
#ifdef RN_X86
    return RN_X86(shuffle_ps)(a, b, 0x88) + RN_X86(shuffle_ps)(a, b, 0xDD);
#else
    return (vf){a[0], a[2], b[0], b[2]} + (vf){a[1], a[3], b[1], b[3]};
#endif
}

RN_INLINE vf vf_fold_four(const vf *const v)
{
    return vf_fold_lanes(vf_fold_lanes(v[0], v[1]), vf_fold_lanes(v[2], v[3]));
}

/* Lane i is the sum of all lanes of v[i]. */
RN_INLINE vf vf_sum_each(const vf v[VF_LANES])
{
#if RN_VECTOR_BYTES == 64
    const vf a = vf_fold_four(v), b = vf_fold_four(v + 4);
    const vf c = vf_fold_four(v + 8), d = vf_fold_four(v + 12);
    const vf low = _mm512_shuffle_f32x4(a, b, 0x88) + _mm512_shuffle_f32x4(a, b, 0xDD);
    const vf high = _mm512_shuffle_f32x4(c, d, 0x88) + _mm512_shuffle_f32x4(c, d, 0xDD);
    return _mm512_shuffle_f32x4(low, high, 0x88) + _mm512_shuffle_f32x4(low, high, 0xDD);
#elif RN_VECTOR_BYTES == 32
    const vf a = vf_fold_four(v), b = vf_fold_four(v + 4);
    return _mm256_permute2f128_ps(a, b, 0x20) + _mm256_permute2f128_ps(a, b, 0x31);
#else
    return vf_fold_four(v);
#endif
}

#endif
