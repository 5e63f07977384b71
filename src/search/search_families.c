#include "search/search_families.h"

#include <math.h>
#include <string.h>

typedef struct {
    const rn_search_problem *problem;
    const rn_filter *filter;
    rn_isa isa;
    const rn_search_task *task;
    rn_sweep *sweep;
    size_t end; /* the task needs no marker from here on */
    size_t n_losses, n_scatters;
} listing;

static size_t count_words(const size_t n_markers)
{
    return rn_round_up(n_markers, RN_WORD) / RN_WORD;
}

rn_sweep *rn_new_sweep(const rn_search_problem *const problem, const rn_context *const context)
{
    const size_t p = problem->n_markers, n_classes = problem->n_classes;
    const size_t max_size = problem->max_size, limit = problem->task_limit;
    /* Past the prefix, each pivot has a pair with every later marker, and a panel for each pair. */
    const size_t n_pivots = rn_min_size(p, 2 + (size_t)sqrt(2 * (double)limit));
    const size_t prefix_words = max_size * count_words(p);
    const size_t n_scatters =
        rn_min_size(prefix_words + limit / RN_WORD + 2 * n_pivots, p * count_words(p));
    const size_t n_pairs = (n_classes + 1) / 2;
    const rn_sweep_traits traits = RN_PICK(context->isa, rn_describe_sweep)();
    rn_sweep *const sweep = RN_NEW(context, rn_sweep, 1);
    *sweep =
        (rn_sweep){.families = RN_NEW(context, rn_family, limit + prefix_words),
                   .active = RN_NEW(context, uint32_t, limit + prefix_words),
                   .losses = RN_NEW(context, float, limit + 4 * RN_WORD),
                   .scatters = RN_NEW(context, float, (n_scatters * (n_classes + 1) * RN_WORD)),
                   .first_scatters = RN_NEW(context, size_t, p),
                   .needed = RN_NEW(context, uint64_t, prefix_words),
                   .max_size = max_size,
                   .pairs = context->allocate(n_pairs, traits.pair_bytes),
                   .queue = context->allocate(n_pairs, traits.queue_bytes),
                   .levels = context->allocate(n_pairs * p * (max_size - 1), traits.level_bytes)};
    return sweep;
}

/* Before the task's first marker, only those of the prefix matter. */
static bool is_word_used(const rn_search_task *const task, const size_t first)
{
    for (size_t at = 0; at < task->depth; at++)
        if ((size_t)task->prefix[at] / RN_WORD == first / RN_WORD)
            return true;
    return first + RN_WORD > task->first;
}

/* The scatters of marker i with each word that holds a later one. */
static void add_scatters(listing *const l, const size_t i)
{
    const size_t length = (l->problem->n_classes + 1) * RN_WORD;
    l->sweep->first_scatters[i] = l->n_scatters;
    for (size_t first = (i + 1) / RN_WORD * RN_WORD; first < l->end; first += RN_WORD) {
        float *const out = l->sweep->scatters + l->n_scatters++ * length;
        if (is_word_used(l->task, first))
            RN_PICK(l->isa, rn_word_scatters)(l->filter, i, first, out);
    }
}

/* Bits from `low` up to, but not including, `high`, which is above it. */
static uint64_t bit_range(const size_t low, const size_t high)
{
    return UINT64_MAX >> (RN_WORD - (high - low)) << low;
}

/* One family for each word of the markers after `pivot`. The children from `from` up to `to` are
 * scored; the others only serve descendants. A word with none scored adds its losses to a spare. */
static uint32_t add_families(listing *const l, const size_t pivot, const size_t depth,
                             const uint32_t parent, const size_t from, const size_t to)
{
    rn_sweep *const sweep = l->sweep;
    const uint32_t index = (uint32_t)sweep->n_families;
    size_t scatters = sweep->first_scatters[pivot];
    for (size_t first = (pivot + 1) / RN_WORD * RN_WORD; first < l->end; first += RN_WORD) {
        rn_family *const family = &sweep->families[sweep->n_families];
        sweep->active[sweep->n_families] = (uint32_t)sweep->n_families;
        sweep->n_families++;
        *family = (rn_family){.pivot = (uint32_t)pivot,
                              .first_marker = (uint32_t)first,
                              .depth = (uint32_t)depth,
                              .parent = parent,
                              .scatters = (uint32_t)scatters++};
        const size_t low = rn_max_size(from, first), high = rn_min_size(to, first + RN_WORD);
        if (low < high && l->problem->wanted[depth + 2]) {
            family->live = bit_range(low - first, high - first);
            family->first_loss = (uint32_t)(l->n_losses - (low - first));
            l->n_losses += rn_min_size(l->end, first + RN_WORD) - low;
        }
    }
    return index;
}

/* The families under each pivot from `first` up to `last`. */
static void add_branches(listing *const l, const size_t depth, const uint32_t parent,
                         const size_t first, const size_t last)
{
    for (size_t pivot = first; pivot < last && pivot + 1 < l->end; pivot++) {
        const uint32_t index = add_families(l, pivot, depth, parent, pivot + 1, l->end);
        if (depth + 2 < l->task->deepest)
            add_branches(l, depth + 1, index, pivot + 1, l->end);
    }
}

void rn_list_families(const rn_search_problem *const problem, const rn_filter *const filter,
                      const rn_isa isa, const rn_search_task *const task, rn_sweep *const sweep)
{
    const size_t n_levels = task->deepest - task->depth;
    listing l = {.problem = problem,
                 .filter = filter,
                 .isa = isa,
                 .task = task,
                 .sweep = sweep,
                 .end = n_levels == 1 ? task->last : problem->n_markers,
                 .n_losses = 2 * RN_WORD};
    sweep->first_active = sweep->n_families = 0;
    uint32_t parent = 0;
    for (size_t depth = 0; depth < task->depth; depth++) {
        const size_t pivot = (size_t)task->prefix[depth];
        const size_t from = depth + 1 == task->depth ? task->first : task->last;
        add_scatters(&l, pivot);
        parent = add_families(&l, pivot, depth, parent, from, task->last);
    }
    if (n_levels > 1) {
        for (size_t i = task->first; i < (n_levels == 2 ? task->last : l.end); i++)
            add_scatters(&l, i);
        add_branches(&l, task->depth, parent, task->first, task->last);
    }
    memset(sweep->losses, 0, (l.n_losses + RN_WORD) * sizeof *sweep->losses);
}
