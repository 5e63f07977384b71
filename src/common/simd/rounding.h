#ifndef RN_COMMON_SIMD_ROUNDING_H
#define RN_COMMON_SIMD_ROUNDING_H

/* Stops the compiler from fusing a * b + c, which would change the last bit between instruction
 * sets. */
#if defined(__clang__)
#pragma STDC FP_CONTRACT OFF
#elif defined(__GNUC__)
#pragma GCC optimize("fp-contract=off")
#endif

#endif
