/* Opens a kernel file: include it after all other headers, and close the file with end.h.
 * Everything in between is compiled for the instruction set that the Makevars names. */

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "common/simd/isa.h"
#include "common/simd/rounding.h"

#if defined(RN_TARGET_AVX512)
#define RN_KERNEL(name) name##_avx512
#elif defined(RN_TARGET_AVX2)
#define RN_KERNEL(name) name##_avx2
#else
#define RN_KERNEL(name) name##_baseline
#endif

#if defined(__x86_64__)
#include <immintrin.h>
#endif

/* RN_X86(operation) names the intrinsic for this width, where plain C compiles poorly. */
#if RN_WIDE_VECTORS && defined(RN_TARGET_AVX512)
#define RN_VECTOR_BYTES 64
#define RN_X86(operation) _mm512_##operation
#if defined(__clang__)
#pragma clang attribute push(                                                                      \
    __attribute__((target("avx2,fma,avx512f,avx512dq,avx512bw,avx512vl"))), apply_to = function)
#else
#pragma GCC target("avx2,fma,avx512f,avx512dq,avx512bw,avx512vl")
#endif
#elif RN_WIDE_VECTORS && defined(RN_TARGET_AVX2)
#define RN_VECTOR_BYTES 32
#define RN_X86(operation) _mm256_##operation
#if defined(__clang__)
#pragma clang attribute push(__attribute__((target("avx2,fma"))), apply_to = function)
#else
#pragma GCC target("avx2,fma")
#endif
#else
#define RN_VECTOR_BYTES 16
#if defined(__x86_64__)
#define RN_X86(operation) _mm_##operation
#endif
#endif

/* GCC on Windows spills wide registers with aligned moves, to a stack that it does not align (its
 * bug 54412). These assembler macros make each such move its unaligned twin, which is as fast. So
 * does -Wa,-muse-unaligned-vector-move, but R CMD check reports that flag, and old assemblers lack
 * it. Link-time optimisation would part the macros from the code, so the Makevars turns it off. */
#if RN_VECTOR_BYTES > 16 && defined(_WIN32) && !defined(__clang__)
#define RN_ASSEMBLE_AS(aligned, unaligned)                                                         \
    __asm__(".macro " #aligned " operands:vararg\n" #unaligned " \\operands\n.endm")
RN_ASSEMBLE_AS(vmovaps, vmovups);
RN_ASSEMBLE_AS(vmovapd, vmovupd);
RN_ASSEMBLE_AS(vmovdqa, vmovdqu);
RN_ASSEMBLE_AS(vmovdqa32, vmovdqu32);
RN_ASSEMBLE_AS(vmovdqa64, vmovdqu64);
#endif

#include "common/simd/vector.h"
#include "common/simd/vector_math.h"
