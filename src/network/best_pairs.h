#ifndef RN_NETWORK_BEST_PAIRS_H
#define RN_NETWORK_BEST_PAIRS_H

#include "common/context.h"

typedef struct {
    double score; /* higher is better; never NaN */
    double value; /* carried along */
    int32_t first, second;
} rn_pair;

/* Keeps the best `limit` of the pairs offered. Ties go to the lower `first`, then the lower
 * `second`, so the order of the offers does not matter. Each thread needs its own list. */
typedef struct {
    rn_pair *pairs;
    size_t count, limit;
    double floor;     /* no pair that scores less can be kept */
    char padding[32]; /* gives each thread's list its own cache line */
} rn_best_pairs;

/* One list for each of the context's threads. `limit` is at least 1, and costs 48 bytes a pair.
 * `floor` is -INFINITY, or a score that `limit` pairs are known to reach. */
rn_best_pairs *rn_new_best_pairs(const rn_context *context, size_t limit, double floor);

/* Drops all but the best `limit` pairs, and raises the floor. */
void rn_trim_best_pairs(rn_best_pairs *best);

static inline void rn_offer_pair(rn_best_pairs *const best, const rn_pair pair)
{
    if (pair.score < best->floor)
        return;
    best->pairs[best->count++] = pair;
    if (best->count == 2 * best->limit)
        rn_trim_best_pairs(best);
}

/* Merges the threads' lists into the first, and returns it. Its pairs are in no set order. */
const rn_best_pairs *rn_merge_best_pairs(const rn_context *context, rn_best_pairs *by_thread);

#endif
