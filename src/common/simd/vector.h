#ifndef RN_COMMON_SIMD_VECTOR_H
#define RN_COMMON_SIMD_VECTOR_H

/* Vectors of the width that begin.h chose: vd holds doubles and vf floats. Arithmetic and
 * comparison operators work lane by lane, and a comparison gives a mask of 0 or -1.
 * Every operation here gives the same bits at any width, except *_fused. */

typedef double vd __attribute__((vector_size(RN_VECTOR_BYTES)));
typedef float vf __attribute__((vector_size(RN_VECTOR_BYTES)));
typedef int64_t vd_mask __attribute__((vector_size(RN_VECTOR_BYTES)));
typedef int32_t vf_mask __attribute__((vector_size(RN_VECTOR_BYTES)));
typedef uint64_t vd_bits __attribute__((vector_size(RN_VECTOR_BYTES)));
typedef uint32_t vf_bits __attribute__((vector_size(RN_VECTOR_BYTES)));

enum { VD_LANES = RN_VECTOR_BYTES / 8, VF_LANES = RN_VECTOR_BYTES / 4 };

#define RN_INLINE static inline __attribute__((always_inline))
#define RN_UNROLL _Pragma("GCC unroll 16")

/* A short loop over one statement, which vanishes where inlining makes `count` a constant. clang
 * does that unasked, and fails to if it is told to unroll. */
#if defined(__clang__)
#define RN_UNROLL_SHORT
#else
#define RN_UNROLL_SHORT _Pragma("GCC unroll 4")
#endif
#define RN_EACH(index, count, ...)                                                                 \
    do {                                                                                           \
        RN_UNROLL_SHORT for (size_t index = 0; index < (count); index++) __VA_ARGS__;              \
    } while (0)

#define RN_VECTOR vd
#define RN_MASK vd_mask
#define RN_SCALAR double
#define RN_NAME(operation) vd_##operation
#define RN_INTRINSIC(operation) RN_X86(operation##_pd)
#include "common/simd/vector_operations.h"

#define RN_VECTOR vf
#define RN_MASK vf_mask
#define RN_SCALAR float
#define RN_NAME(operation) vf_##operation
#define RN_INTRINSIC(operation) RN_X86(operation##_ps)
#include "common/simd/vector_operations.h"

RN_INLINE void vd_store_floats(float *const to, const vd v)
{
    typedef float narrow __attribute__((vector_size(RN_VECTOR_BYTES / 2)));
    const narrow rounded = __builtin_convertvector(v, narrow);
    memcpy(to, &rounded, sizeof rounded);
}

#endif
