#ifndef RN_SEARCH_SEARCH_H
#define RN_SEARCH_SEARCH_H

/* The exhaustive search. Panels are the nodes of a tree: a panel lists its markers in rising
 * order, and its children add one later marker. The driver cuts the tree into tasks and keeps the
 * best panels; a kernel, one for each kind of model, scores the panels of a task. */

#include "common/context.h"

enum { RN_MAX_PANEL = 16 };

typedef struct {
    const double *values; /* n_samples by n_markers, column-major, all finite */
    size_t n_samples, n_markers, n_classes;
    const int *class_of;      /* for each sample */
    const size_t *class_size; /* for each class, at least 1 */

    /* Samples of one group are left out together. Group g is the samples from group_start[g] up
     * to, but not including, group_start[g + 1]. */
    size_t n_groups;
    const size_t *group_start;

    bool wanted[RN_MAX_PANEL + 1]; /* the sizes to score */
    size_t max_size;               /* the largest of them */
    size_t n_included;             /* every panel starts with this many of the first markers */
    size_t top;                    /* panels to keep of each size */

    const double *betas;
    size_t n_betas;
    bool bias;
    double diagonal_weight, pooled_weight;

    double panel_work;          /* a panel's share of a shard: sets the size of tasks */
    size_t task_limit;          /* no task holds more panels, of wanted sizes or not */
    const double *subset_count; /* read it through rn_count_subsets() */
} rn_search_problem;

/* The number of ways to take from 1 to `most` of `n` markers. */
static inline double rn_count_subsets(const rn_search_problem *const problem, const size_t n,
                                      const size_t most)
{
    return problem->subset_count[most * (problem->n_markers + 1) + n];
}

/* Every panel of at most `deepest` markers that starts with the prefix and goes on with a marker
 * from `first` up to, but not including, `last`. The prefix itself is not among them. */
typedef struct {
    int prefix[RN_MAX_PANEL];
    size_t depth; /* markers in the prefix; may be 0 */
    size_t first, last;
    size_t deepest; /* above depth, and at most max_size */
} rn_search_task;

typedef struct {
    double score, accuracy;
    int beta; /* index into betas */
    int markers[RN_MAX_PANEL];
} rn_panel;

/* One thread's best panels so far. */
typedef struct rn_top_panels rn_top_panels;

/* A panel that scores above this may be abandoned; one that equals it must still be offered.
 * Minus infinity for a size that is not wanted. It only ever falls. */
double rn_top_panels_bound(const rn_top_panels *top_panels, size_t size);

/* Offers a panel of the current task, at most once a sweep, in any order. Lower scores are better,
 * and ties are exact equality. */
void rn_top_panels_offer(rn_top_panels *top_panels, const int *markers, size_t size, double score,
                         double accuracy);

typedef struct {
    /* On the main thread, once for each beta: what all threads share and only read. */
    const void *(*prepare)(const rn_search_problem *problem, double beta,
                           const rn_context *context);
    /* On the main thread, once for each thread. It gets the first beta's model, and the workspace
     * then serves every beta in turn. */
    void *(*new_workspace)(const void *model, const rn_context *context);
    /* On any thread: offers each panel of the task that is not above the bound. */
    void (*sweep)(const void *model, void *workspace, const rn_search_task *task,
                  rn_top_panels *top_panels);
} rn_search_kernel;

/* The best panels of one size, best first. */
typedef struct {
    rn_panel *panels;
    size_t count;
    double n_tied; /* panels with the score of the first, kept or not */
} rn_ranking;

/* Shard `index` of `count` nearly equal parts of the tree. Panels above bounds[size] are ignored.
 */
typedef struct {
    size_t index, count;
    double bounds[RN_MAX_PANEL + 1];
} rn_search_shard;

/* Sets task_limit and subset_count from the other fields. */
void rn_search_plan(rn_search_problem *problem, const rn_context *context);

/* Fills rankings[size] for sizes from 1 to max_size. */
void rn_search(const rn_search_problem *problem, const rn_search_kernel *kernel,
               const rn_search_shard *shard, const rn_context *context, rn_ranking *rankings);

#endif
