#include "search/top_panels.h"

#include <math.h>
#include <string.h>

/* The best panels of one size, with the worst of them at the root. */
typedef struct {
    rn_panel *panels;
    size_t count, capacity;
    double bound, best, n_tied;
} panel_heap;

typedef struct {
    rn_panel panel;
    size_t size; /* 0 while the place is empty */
} waiting_panel;

struct rn_top_panels {
    const rn_search_problem *problem;
    panel_heap heaps[RN_MAX_PANEL + 1];
    const rn_search_task *task;
    int beta;
    /* With several betas a panel waits here, at its place in the task, until all have scored it. */
    waiting_panel *waiting;
    size_t *taken_places, n_waiting;
};

static bool is_worse(const rn_panel *const a, const rn_panel *const b)
{
    if (a->score != b->score)
        return a->score > b->score;
    size_t at = 0;
    while (at < RN_MAX_PANEL - 1 && a->markers[at] == b->markers[at])
        at++;
    return a->markers[at] > b->markers[at];
}

/* Puts `panel` in place of the root of a heap of `count`. */
static void replace_root(rn_panel *const panels, const size_t count, const rn_panel panel)
{
    size_t at = 0;
    for (size_t child = 1; child < count; at = child, child = 2 * at + 1) {
        if (child + 1 < count && is_worse(&panels[child + 1], &panels[child]))
            child++;
        if (!is_worse(&panels[child], &panel))
            break;
        panels[at] = panels[child];
    }
    panels[at] = panel;
}

static void keep(panel_heap *const heap, const rn_panel *const panel)
{
    if (heap->count < heap->capacity) {
        size_t at = heap->count++;
        for (; at > 0 && is_worse(panel, &heap->panels[(at - 1) / 2]); at = (at - 1) / 2)
            heap->panels[at] = heap->panels[(at - 1) / 2];
        heap->panels[at] = *panel;
    } else if (is_worse(heap->panels, panel)) {
        replace_root(heap->panels, heap->count, *panel);
    }
    if (heap->count == heap->capacity && heap->panels->score < heap->bound)
        heap->bound = heap->panels->score;
}

static void count_ties(panel_heap *const heap, const double score, const double n_panels)
{
    if (score < heap->best) {
        heap->best = score;
        heap->n_tied = 0;
    }
    if (score == heap->best)
        heap->n_tied += n_panels;
}

static void admit(panel_heap *const heap, const rn_panel *const panel)
{
    count_ties(heap, panel->score, 1);
    keep(heap, panel);
}

/* How many of the task's panels come before this one, depth first. */
static size_t place_in_task(const rn_top_panels *const top_panels, const int *const markers,
                            const size_t size)
{
    const rn_search_problem *const problem = top_panels->problem;
    const rn_search_task *const task = top_panels->task;
    double place = -1;
    size_t first = task->first;
    for (size_t at = task->depth; at < size; first = (size_t)markers[at++] + 1) {
        const size_t levels = task->deepest - at;
        place += 1 + (rn_count_subsets(problem, problem->n_markers - first, levels) -
                      rn_count_subsets(problem, problem->n_markers - (size_t)markers[at], levels));
    }
    return (size_t)place;
}

rn_top_panels *rn_new_top_panels(const rn_search_problem *const problem, const double *const bounds,
                                 const rn_context *const context)
{
    rn_top_panels *const top_panels = RN_NEW(context, rn_top_panels, 1);
    top_panels->problem = problem;
    for (size_t size = 0; size <= RN_MAX_PANEL; size++) {
        panel_heap *const heap = &top_panels->heaps[size];
        *heap = (panel_heap){.bound = -INFINITY, .best = INFINITY};
        if (!problem->wanted[size])
            continue;
        const double enough =
            1 + rn_count_subsets(problem, problem->n_markers - problem->n_included,
                                 size - problem->n_included);
        heap->capacity = (size_t)fmin((double)problem->top, enough);
        heap->panels = RN_NEW(context, rn_panel, heap->capacity);
        heap->bound = bounds[size];
    }
    if (problem->n_betas > 1) {
        top_panels->waiting = RN_NEW(context, waiting_panel, problem->task_limit);
        top_panels->taken_places = RN_NEW(context, size_t, problem->task_limit);
    }
    return top_panels;
}

double rn_top_panels_bound(const rn_top_panels *const top_panels, const size_t size)
{
    return top_panels->heaps[size].bound;
}

void rn_top_panels_begin_sweep(rn_top_panels *const top_panels, const rn_search_task *const task,
                               const size_t beta)
{
    top_panels->task = task;
    top_panels->beta = (int)beta;
}

void rn_top_panels_offer(rn_top_panels *const top_panels, const int *const markers,
                         const size_t size, const double score, const double accuracy)
{
    if (!(score <= top_panels->heaps[size].bound))
        return;
    rn_panel panel = {.score = score, .accuracy = accuracy, .beta = top_panels->beta};
    memcpy(panel.markers, markers, size * sizeof *markers);
    if (top_panels->waiting == NULL) {
        admit(&top_panels->heaps[size], &panel);
        return;
    }
    const size_t place = place_in_task(top_panels, markers, size);
    waiting_panel *const waiting = &top_panels->waiting[place];
    if (waiting->size == 0)
        top_panels->taken_places[top_panels->n_waiting++] = place;
    if (waiting->size == 0 || score < waiting->panel.score)
        *waiting = (waiting_panel){panel, size};
}

void rn_top_panels_end_task(rn_top_panels *const top_panels)
{
    for (size_t i = 0; i < top_panels->n_waiting; i++) {
        waiting_panel *const waiting = &top_panels->waiting[top_panels->taken_places[i]];
        admit(&top_panels->heaps[waiting->size], &waiting->panel);
        waiting->size = 0;
    }
    top_panels->n_waiting = 0;
}

void rn_top_panels_hand_over(rn_top_panels *const top_panels, rn_top_panels *const shared)
{
    for (size_t size = 1; size <= top_panels->problem->max_size; size++) {
        panel_heap *const own = &top_panels->heaps[size], *const all = &shared->heaps[size];
        count_ties(all, own->best, own->n_tied);
        for (size_t at = 0; at < own->count; at++)
            keep(all, &own->panels[at]);
        own->count = 0;
        own->n_tied = 0;
        own->bound = all->bound;
    }
}

rn_ranking rn_top_panels_rank(rn_top_panels *const top_panels, const size_t size)
{
    panel_heap *const heap = &top_panels->heaps[size];
    for (size_t count = heap->count; count > 1; count--) {
        const rn_panel worst = heap->panels[0];
        replace_root(heap->panels, count - 1, heap->panels[count - 1]);
        heap->panels[count - 1] = worst;
    }
    return (rn_ranking){heap->panels, heap->count, heap->n_tied};
}
