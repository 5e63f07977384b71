#include "network/best_pairs.h"

#include "common/random.h"

static bool is_better(const rn_pair *const a, const rn_pair *const b)
{
    if (a->score != b->score)
        return a->score > b->score;
    return a->first != b->first ? a->first < b->first : a->second < b->second;
}

static void swap(rn_pair *const a, rn_pair *const b)
{
    const rn_pair held = *a;
    *a = *b;
    *b = held;
}

/* Quickselect: leaves the pair of rank `rank` at that place, and the better ones before it. */
static void select_rank(rn_pair *const pairs, const size_t count, const size_t rank)
{
    rn_random random = {count};
    for (size_t low = 0, high = count - 1; low < high;) {
        swap(&pairs[low + (size_t)(rn_random_next(&random) % (high - low + 1))], &pairs[high]);
        const rn_pair pivot = pairs[high];
        size_t place = low;
        /* Swapping every time is faster than a branch that cannot be predicted. */
        for (size_t i = low; i < high; i++) {
            const bool better = is_better(&pairs[i], &pivot);
            swap(&pairs[i], &pairs[place]);
            place += better;
        }
        swap(&pairs[place], &pairs[high]);
        if (place == rank)
            return;
        if (place < rank)
            low = place + 1;
        else
            high = place - 1;
    }
}

rn_best_pairs *rn_new_best_pairs(const rn_context *const context, const size_t limit,
                                 const double floor)
{
    rn_best_pairs *const by_thread = RN_NEW(context, rn_best_pairs, (size_t)context->threads);
    for (int thread = 0; thread < context->threads; thread++)
        by_thread[thread] = (rn_best_pairs){
            .pairs = RN_NEW(context, rn_pair, 2 * limit), .limit = limit, .floor = floor};
    return by_thread;
}

void rn_trim_best_pairs(rn_best_pairs *const best)
{
    if (best->count <= best->limit)
        return;
    select_rank(best->pairs, best->count, best->limit - 1);
    best->count = best->limit;
    best->floor = best->pairs[best->limit - 1].score;
}

const rn_best_pairs *rn_merge_best_pairs(const rn_context *const context,
                                         rn_best_pairs *const by_thread)
{
    for (int thread = 1; thread < context->threads; thread++)
        for (size_t i = 0; i < by_thread[thread].count; i++)
            rn_offer_pair(by_thread, by_thread[thread].pairs[i]);
    rn_trim_best_pairs(by_thread);
    return by_thread;
}
