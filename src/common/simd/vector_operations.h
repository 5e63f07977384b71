/* Included by vector.h once for doubles (vd_load, ...) and once for floats (vf_load, ...). */

#define RN_LANES ((int)(RN_VECTOR_BYTES / sizeof(RN_SCALAR)))

RN_INLINE RN_VECTOR RN_NAME(load)(const RN_SCALAR *const from)
{
    RN_VECTOR v;
    memcpy(&v, from, sizeof v);
    return v;
}

RN_INLINE void RN_NAME(store)(RN_SCALAR *const to, const RN_VECTOR v)
{
    memcpy(to, &v, sizeof v);
}

RN_INLINE RN_VECTOR RN_NAME(splat)(const RN_SCALAR value)
{
    return value - (RN_VECTOR){0};
}

RN_INLINE RN_VECTOR RN_NAME(select)(const RN_MASK mask, const RN_VECTOR yes, const RN_VECTOR no)
{
    return (RN_VECTOR)((mask & (RN_MASK)yes) | (~mask & (RN_MASK)no));
}

/* a < b ? a : b, and so b where either is NaN. */
RN_INLINE RN_VECTOR RN_NAME(min)(const RN_VECTOR a, const RN_VECTOR b)
{
#ifdef RN_X86
    return RN_INTRINSIC(min)(a, b);
#else
    return RN_NAME(select)((RN_MASK)(a < b), a, b);
#endif
}

/* a > b ? a : b, and so b where either is NaN. */
RN_INLINE RN_VECTOR RN_NAME(max)(const RN_VECTOR a, const RN_VECTOR b)
{
#ifdef RN_X86
    return RN_INTRINSIC(max)(a, b);
#else
    return RN_NAME(select)((RN_MASK)(a > b), a, b);
#endif
}

RN_INLINE RN_VECTOR RN_NAME(abs)(const RN_VECTOR v)
{
    return (RN_VECTOR)((RN_MASK)v & ~(RN_MASK)(-(RN_VECTOR){0}));
}

RN_INLINE RN_VECTOR RN_NAME(sqrt)(RN_VECTOR v)
{
#ifdef RN_X86
    v = RN_INTRINSIC(sqrt)(v);
#else
    for (int lane = 0; lane < RN_LANES; lane++)
        v[lane] = (RN_SCALAR)sqrt((double)v[lane]);
#endif
    return v;
}

/* a * b + c, rounded once or twice as the instruction set allows. Use it only where the product
 * is exact, or in a filter whose survivors are computed again. */
RN_INLINE RN_VECTOR RN_NAME(fused)(const RN_VECTOR a, const RN_VECTOR b, const RN_VECTOR c)
{
#if RN_VECTOR_BYTES > 16
    return RN_INTRINSIC(fmadd)(a, b, c);
#else
    return a * b + c;
#endif
}

/* Bit i is set where a[i] < b[i]. */
RN_INLINE uint32_t RN_NAME(less_bits)(const RN_VECTOR a, const RN_VECTOR b)
{
#if RN_VECTOR_BYTES == 64
    return sizeof(RN_SCALAR) == 8 ? _mm512_cmp_pd_mask((__m512d)a, (__m512d)b, _CMP_LT_OQ)
                                  : _mm512_cmp_ps_mask((__m512)a, (__m512)b, _CMP_LT_OQ);
#elif defined(RN_X86)
    return (uint32_t)RN_INTRINSIC(movemask)((RN_VECTOR)(a < b));
#else
    uint32_t bits = 0;
    for (int lane = 0; lane < RN_LANES; lane++)
        bits |= (uint32_t)(a[lane] < b[lane]) << lane;
    return bits;
#endif
}

#undef RN_LANES
#undef RN_VECTOR
#undef RN_MASK
#undef RN_SCALAR
#undef RN_NAME
#undef RN_INTRINSIC
