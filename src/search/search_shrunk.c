#include "search/search_shrunk.h"

#include <float.h>
#include <math.h>

#include "search/search_families.h"
#include "search/search_rescore.h"

/* A single-precision sweep abandons nearly every panel, by a bound that allows for its rounding.
 * The few that it leaves are scored in double precision, so the result owes nothing to it. */

typedef struct {
    rn_folds folds;
    const rn_filter *filter; /* or NULL */
    rn_isa isa;
} shrunk_model;

typedef struct {
    float loss;
    uint32_t family, marker;
} survivor;

typedef struct {
    rn_rescorer *rescorer;
    rn_sweep *sweep;
    survivor *survivors;
} shrunk_workspace;

static const void *prepare(const rn_search_problem *const problem, const double beta,
                           const rn_context *const context)
{
    shrunk_model *const model = RN_NEW(context, shrunk_model, 1);
    model->folds = rn_new_folds(problem, beta, context);
    model->filter = rn_new_filter(&model->folds, context);
    model->isa = context->isa;
    return model;
}

static void *new_workspace(const void *const shared, const rn_context *const context)
{
    const shrunk_model *const model = shared;
    const rn_search_problem *const problem = model->folds.problem;
    shrunk_workspace *const workspace = RN_NEW(context, shrunk_workspace, 1);
    workspace->rescorer = rn_new_rescorer(&model->folds, context);
    if (model->filter != NULL) {
        workspace->sweep = rn_new_sweep(problem, context);
        workspace->survivors = RN_NEW(context, survivor, problem->task_limit);
    }
    return workspace;
}

static void rescore_all(const rn_folds *const folds, rn_rescorer *const rescorer,
                        rn_search_task task, rn_top_panels *const top_panels)
{
    const size_t size = ++task.depth, last = task.last;
    task.last = folds->problem->n_markers;
    while (task.first < last) {
        task.prefix[size - 1] = (int)task.first++;
        if (folds->problem->wanted[size])
            rn_rescore(rescorer, folds, task.prefix, size, top_panels);
        if (size < task.deepest)
            rescore_all(folds, rescorer, task, top_panels);
    }
}

/* No score is above 2. */
static float loss_limit(const rn_filter *const filter, const rn_top_panels *const top_panels,
                        const size_t size)
{
    const double bound = rn_top_panels_bound(top_panels, size);
    return bound > 2 ? FLT_MAX : (float)(bound * filter->slope + filter->intercept);
}

static size_t list_survivors(const shrunk_workspace *const workspace, const size_t size)
{
    const rn_sweep *const sweep = workspace->sweep;
    size_t count = 0;
    for (size_t at = sweep->first_active; at < sweep->n_families; at++) {
        const rn_family *const family = &sweep->families[sweep->active[at]];
        if (family->depth + 2 != size)
            continue;
        for (uint64_t left = family->live; left != 0; left &= left - 1) {
            const uint32_t bit = (uint32_t)__builtin_ctzll(left);
            workspace->survivors[count++] =
                (survivor){sweep->losses[family->first_loss + bit], sweep->active[at],
                           family->first_marker + bit};
        }
    }
    return count;
}

/* Restores a heap with the least loss at its root, below `at`. */
static void sift_down(survivor *const heap, const size_t count, size_t at)
{
    const survivor moved = heap[at];
    for (size_t child = 2 * at + 1; child < count; at = child, child = 2 * at + 1) {
        child += child + 1 < count && heap[child + 1].loss < heap[child].loss;
        if (heap[child].loss >= moved.loss)
            break;
        heap[at] = heap[child];
    }
    heap[at] = moved;
}

/* The most promising go first, since they tighten the bound and may rule out the rest. */
static void rescore_survivors(const shrunk_model *const model,
                              const shrunk_workspace *const workspace, const size_t size,
                              rn_top_panels *const top_panels)
{
    survivor *const heap = workspace->survivors;
    size_t count = list_survivors(workspace, size);
    for (size_t at = count / 2; at-- > 0;)
        sift_down(heap, count, at);
    while (count > 0 && heap->loss <= loss_limit(model->filter, top_panels, size)) {
        int markers[RN_MAX_PANEL];
        markers[size - 1] = (int)heap->marker;
        for (size_t at = size - 1, index = heap->family; at-- > 0;) {
            markers[at] = (int)workspace->sweep->families[index].pivot;
            index = workspace->sweep->families[index].parent;
        }
        rn_rescore(workspace->rescorer, &model->folds, markers, size, top_panels);
        heap[0] = heap[--count];
        sift_down(heap, count, 0);
    }
}

static void sweep(const void *const shared, void *const memory, const rn_search_task *const task,
                  rn_top_panels *const top_panels)
{
    const shrunk_model *const model = shared;
    const shrunk_workspace *const workspace = memory;
    if (model->filter == NULL) {
        rescore_all(&model->folds, workspace->rescorer, *task, top_panels);
        return;
    }
    if (task->depth == 0) {
        const rn_search_task single_markers = {
            .first = task->first, .last = task->last, .deepest = 1};
        rescore_all(&model->folds, workspace->rescorer, single_markers, top_panels);
    }
    rn_list_families(model->folds.problem, model->filter, model->isa, task, workspace->sweep);
    for (size_t size = 2; size <= task->deepest; size++)
        workspace->sweep->limits[size] = loss_limit(model->filter, top_panels, size);
    RN_PICK(model->isa, rn_sweep_families)(model->filter, workspace->sweep);
    for (size_t size = task->depth + 1; size <= task->deepest; size++)
        rescore_survivors(model, workspace, size, top_panels);
}

const rn_search_kernel rn_shrunk_search = {prepare, new_workspace, sweep};
