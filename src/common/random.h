#ifndef RN_COMMON_RANDOM_H
#define RN_COMMON_RANDOM_H

#include <stdint.h>

/* SplitMix64 streams. Each unit of work (a pair, a permutation) opens its own stream, so that a
 * seed fixes the result however the work is divided. Safe on any thread. */
typedef struct {
    uint64_t state;
} rn_random;

static inline uint64_t rn_random_next(rn_random *const random)
{
    random->state += UINT64_C(0x9E3779B97F4A7C15);
    uint64_t bits = random->state;
    bits = (bits ^ (bits >> 30)) * UINT64_C(0xBF58476D1CE4E5B9);
    bits = (bits ^ (bits >> 27)) * UINT64_C(0x94D049BB133111EB);
    return bits ^ (bits >> 31);
}

static inline rn_random rn_random_stream(const uint64_t seed, const uint64_t stream)
{
    rn_random random = {seed};
    random.state = rn_random_next(&random) ^ stream;
    random.state = rn_random_next(&random);
    return random;
}

/* Uniform on [0, 1). */
static inline double rn_random_uniform(rn_random *const random)
{
    return (double)(rn_random_next(random) >> 11) * 0x1p-53;
}

#endif
