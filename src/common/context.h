#ifndef RN_COMMON_CONTEXT_H
#define RN_COMMON_CONTEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "common/simd/isa.h"

/* What the core needs from its host. Call the two functions on the main thread only, outside
 * parallel regions: either may jump out, and the host then reclaims all memory. */
typedef struct {
    int threads; /* at least 1; for num_threads() on every parallel region */
    rn_isa isa;  /* for RN_PICK() */
    /* count * size bytes, zeroed and aligned to 64; never NULL; lives until the call returns. */
    void *(*allocate)(size_t count, size_t size);
    /* Lets the user interrupt. Call it between batches, several times a second. */
    void (*poll)(void);
} rn_context;

#define RN_NEW(context, type, count) ((type *)(context)->allocate((count), sizeof(type)))

static inline size_t rn_round_up(const size_t n, const size_t multiple)
{
    return (n + multiple - 1) / multiple * multiple;
}

static inline size_t rn_min_size(const size_t a, const size_t b)
{
    return a < b ? a : b;
}

static inline size_t rn_max_size(const size_t a, const size_t b)
{
    return a > b ? a : b;
}

#endif
