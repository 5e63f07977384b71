/* The search for the published classifiers. Panels queue up, and the whole queue meets one block
 * of samples after another, so that a block's tables stay in the cache. The hardest samples come
 * first, and a panel drops out once its loss passes the bound. Each judgement is a proof from
 * bounds on the energies, and lanes that the bounds leave open are refitted, so the score is that
 * of classify/published_refit.c on every instruction set. */

#include <float.h>
#include <stdlib.h>

#include "classify/published_refit.h"
#include "classify/simd/published_sigmoid.h"
#include "common/random.h"
#include "search/simd/published_search.h"

#include "common/simd/begin.h"

/* Unrolls the loops whose length is known, and only those, as clang does unasked. Tracking each
 * variable through them would swell the debugging information. */
#if !defined(__clang__)
#pragma GCC optimize("peel-loops", "no-var-tracking-assignments")
#endif

#include "search/simd/published_tables.h"

#include "search/simd/published_bounds.h"
#include "search/simd/published_twins.h"

#include "search/simd/published_model.h"
#include "search/simd/published_prepare.h"

RN_INLINE size_t lowest_bit(const uint64_t bits)
{
    return (size_t)__builtin_ctzll(bits);
}

/* Brings a chain from `ready` columns of the path up to `depth`, if any lane has use for it. */
RN_INLINE void update_chain(const lane_table *const table, vd *const chain,
                            const column_path *const path, const size_t ready, const size_t depth)
{
    for (size_t level = ready; level + 1 < rn_min_size(depth, table->most); level++)
        extend_any_chain(table, chain, path, level);
    if (ready < depth && table->most > depth)
        extend_chain(table, chain, path, depth - 1);
}

/* `depth` is the brood's: a constant, at the sizes that most panels have. */
RN_INLINE void score_children(const search_model *const model, search_workspace *const work,
                              const lane_table *const tables, const size_t index,
                              panel_brood *const brood, const size_t ready, const size_t depth)
{
    const size_t n_classes = model->study.n_classes;
    const bool unrolled = __builtin_constant_p(depth) && depth > 3;
    const lane_block *const block = &model->blocks[index];
    const column_path *const path = &brood->parent.path;
    for (size_t g = 0; g < n_classes; g++)
        update_chain(&tables[g], work->chains + g * work->chain_length, path, ready, depth);

    const size_t first_column = model->tables != NULL ? brood->first + model->n_ones : depth;
    double *const losses = work->losses + brood->place;
    uint8_t *const doubtful = work->doubtful + index * QUEUED_PANELS + brood->place;
    uint64_t running = 0;
    for (uint64_t left = brood->running; left != 0; left &= left - 1) {
        const size_t i = lowest_bit(left), j = first_column + i;
        lane_contest contest = new_contest();
        for (size_t g = 0; g < n_classes; g++) {
            const lane_table *const table = &tables[g];
            energy_range range = {{0}, vd_splat(INFINITY)};
            if (table->most > depth)
                range = tall_range(table, work->chains + g * work->chain_length, path, depth, j);
            if (has_wide_lanes(table, depth + 1))
                range = intersect(range, unrolled ? wide_range(table, path, depth, j)
                                                  : any_wide_range(table, path, depth, j));
            enter_class(&contest, block, g, range);
        }
        const lane_verdict verdict = verdict_of(&contest, block);
        doubtful[i] = verdict.doubtful;
        losses[i] += block->loss[verdict.wrong];
        running |= (uint64_t)(losses[i] <= brood->limit) << i;
    }
    brood->running = running;
}

static void score_brood(const search_model *const model, search_workspace *const work,
                        const size_t block, panel_brood *const brood)
{
    const lane_table *const tables =
        tables_for(model, work, block, &brood->parent, brood->depth, brood->first, brood->running);
    /* Guards differ between the tables of different broods. */
    const size_t ready = model->tables != NULL ? brood->shared : 0;
    switch (brood->depth) {
    case 3:
        score_children(model, work, tables, block, brood, ready, 3);
        break;
    case 4:
        score_children(model, work, tables, block, brood, ready, 4);
        break;
    case 5:
        score_children(model, work, tables, block, brood, ready, 5);
        break;
    case 6:
        score_children(model, work, tables, block, brood, ready, 6);
        break;
    default:
        score_children(model, work, tables, block, brood, ready, brood->depth);
    }
}

/* Scores the broods on a block, and returns how many still run, which move to the front. */
static size_t score_block(const search_model *const model, search_workspace *const work,
                          const size_t block, panel_brood **const broods, const size_t count)
{
    size_t n_running = 0, shared = 0;
    for (size_t i = 0; i < count; i++) {
        panel_brood *const brood = broods[i];
        score_brood(model, work, block, brood);
        brood->shared = shared = rn_min_size(shared, brood->shared);
        broods[n_running] = brood;
        n_running += brood->running != 0;
        shared = brood->running != 0 ? SIZE_MAX : shared;
    }
    return n_running;
}

/* The queued panel's loss with the lanes that were left open, or any loss above `limit`. */
static double settle_doubts(const search_model *const model, search_workspace *const work,
                            const lane_panel *const panel, const size_t size, const size_t place,
                            const double limit)
{
    double loss = work->losses[place];
    for (size_t block = 0; block < model->n_blocks && loss <= limit; block++) {
        uint8_t *const doubtful = &work->doubtful[block * QUEUED_PANELS + place];
        if (*doubtful == 0)
            continue;
        const lane_verdict verdict = judge_panel(model, work, block, panel, size);
        loss += model->blocks[block].loss[verdict.wrong & *doubtful];
        *doubtful &= verdict.doubtful;
    }
    rn_refit_panel(work->refit, model->settings, panel->markers, size);
    for (size_t block = 0; block < model->n_blocks && loss <= limit; block++) {
        const int *const samples = model->blocks[block].samples;
        for (uint64_t left = work->doubtful[block * QUEUED_PANELS + place];
             left != 0 && loss <= limit; left &= left - 1)
            loss += rn_refit_loss(work->refit, (size_t)samples[lowest_bit(left)]);
    }
    return loss;
}

/* The top panels' bound as a loss, which is a whole number. */
static double loss_limit(const search_model *const model, const rn_top_panels *const top_panels,
                         const size_t size)
{
    return rn_top_panels_bound(top_panels, size) * model->study.total_weight + 0.5;
}

static void offer_survivors(const search_model *const model, search_workspace *const work,
                            panel_brood *const brood, rn_top_panels *const top_panels)
{
    const size_t size = brood->depth - model->n_ones + 1;
    const double total = model->study.total_weight;
    lane_panel *const panel = &brood->parent;
    for (uint64_t left = brood->running; left != 0; left &= left - 1) {
        const size_t i = lowest_bit(left);
        const double limit = loss_limit(model, top_panels, size);
        set_marker(model, panel, size - 1, brood->first + i);
        const double loss = settle_doubts(model, work, panel, size, brood->place + i, limit);
        if (loss <= limit)
            rn_top_panels_offer(top_panels, panel->markers, size, loss / total,
                                (total - loss) / total);
    }
}

static void empty_queue(const search_model *const model, search_workspace *const work,
                        rn_top_panels *const top_panels)
{
    panel_brood *broods[QUEUED_BROODS];
    size_t count = work->n_broods;
    for (size_t i = 0; i < count; i++)
        broods[i] = &work->broods[i];
    memset(work->losses, 0, work->n_panels * sizeof(double));
    for (size_t block = 0; block < model->n_blocks && count > 0; block++)
        count = score_block(model, work, block, broods, count);
    for (size_t i = 0; i < count; i++)
        offer_survivors(model, work, broods[i], top_panels);
    work->n_broods = work->n_panels = 0;
}

static size_t count_shared(const panel_brood *const a, const panel_brood *const b)
{
    const size_t most = rn_min_size(a->depth, b->depth);
    size_t shared = 0;
    while (shared < most && a->parent.path.column[shared] == b->parent.path.column[shared])
        shared++;
    return shared;
}

/* Queues the panels that add one marker, from `first` up to `last`, to the walk's first `depth`. */
static void queue_children(const search_model *const model, search_workspace *const work,
                           const size_t depth, size_t first, const size_t last,
                           rn_top_panels *const top_panels)
{
    for (; first < last; first += BROOD) {
        const size_t count = rn_min_size(last - first, BROOD);
        if (work->n_broods == QUEUED_BROODS || work->n_panels + count > QUEUED_PANELS)
            empty_queue(model, work, top_panels);
        panel_brood *const brood = &work->broods[work->n_broods];
        brood->running = UINT64_MAX >> (BROOD - count);
        brood->limit = loss_limit(model, top_panels, depth + 1);
        brood->first = first;
        brood->place = work->n_panels;
        brood->depth = depth + model->n_ones;
        brood->parent = work->panel;
        brood->shared = work->n_broods++ == 0 ? 0 : count_shared(brood - 1, brood);
        work->n_panels += count;
    }
}

static void visit(const search_model *const model, search_workspace *const work, const size_t depth,
                  const size_t first, const size_t last, const size_t deepest,
                  rn_top_panels *const top_panels)
{
    const rn_search_problem *const problem = model->problem;
    if (problem->wanted[depth + 1])
        queue_children(model, work, depth, first, last, top_panels);
    size_t next_size = depth + 2;
    while (next_size <= deepest && !problem->wanted[next_size])
        next_size++;
    if (next_size > deepest)
        return;
    for (size_t j = first; j < last && j + (next_size - depth) <= problem->n_markers; j++) {
        set_marker(model, &work->panel, depth, j);
        visit(model, work, depth + 1, j + 1, problem->n_markers, deepest, top_panels);
    }
}

static void sweep(const void *const shared, void *const workspace, const rn_search_task *const task,
                  rn_top_panels *const top_panels)
{
    const search_model *const model = shared;
    search_workspace *const work = workspace;
    for (size_t i = 0; i < task->depth; i++)
        set_marker(model, &work->panel, i, (size_t)task->prefix[i]);
    visit(model, work, task->depth, task->first, task->last, task->deepest, top_panels);
    empty_queue(model, work, top_panels);
}

const rn_search_kernel *RN_KERNEL(rn_published_search)(void)
{
    static const rn_search_kernel kernel = {
        .prepare = prepare, .new_workspace = new_workspace, .sweep = sweep};
    return &kernel;
}

#include "common/simd/end.h"
