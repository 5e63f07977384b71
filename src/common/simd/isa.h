#ifndef RN_COMMON_SIMD_ISA_H
#define RN_COMMON_SIMD_ISA_H

/* Every .c file in a simd/ folder is compiled three times. It defines its kernels as
 * RN_KERNEL(name), its header declares them with RN_DECLARE_KERNEL, and the core calls RN_PICK(isa,
 * name)(...). */

typedef enum { RN_ISA_BASELINE, RN_ISA_AVX2, RN_ISA_AVX512 } rn_isa;

/* On Windows, older GCC cannot assemble code that uses AVX-512's registers (its bug 65782). */
#if defined(__x86_64__) && (defined(__clang__) || !defined(_WIN32) || __GNUC__ >= 10)
#define RN_WIDE_VECTORS 1
#else
#define RN_WIDE_VECTORS 0
#endif

/* Arrays padded to these multiples fill whole vectors on every instruction set. */
enum { RN_MOST_DOUBLES = 8, RN_MOST_FLOATS = 16 };

#define RN_DECLARE_KERNEL(result, name, ...)                                                       \
    result name##_baseline(__VA_ARGS__);                                                           \
    result name##_avx2(__VA_ARGS__);                                                               \
    result name##_avx512(__VA_ARGS__)

#define RN_PICK(isa, name)                                                                         \
    ((isa) == RN_ISA_AVX512 ? name##_avx512 : (isa) == RN_ISA_AVX2 ? name##_avx2 : name##_baseline)

static inline rn_isa rn_detect_isa(void)
{
#if RN_WIDE_VECTORS
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma"))
        return RN_ISA_BASELINE;
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl"))
        return RN_ISA_AVX512;
    return RN_ISA_AVX2;
#else
    return RN_ISA_BASELINE;
#endif
}

#endif
