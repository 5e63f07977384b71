#include "search/search.h"

#include <math.h>
#include <time.h>

#include "common/simd/rounding.h"
#include "common/threads.h"
#include "search/top_panels.h"

enum { SMALLEST_TASK = 512, LARGEST_TASK = 32768, TASKS_WANTED = 24, BATCH_TASKS = 128 };

static const double task_work = 0.005, poll_seconds = 0.1;

typedef struct {
    const rn_search_problem *problem;
    const rn_search_kernel *kernel;
    const rn_context *context;
    const void **models;           /* for each beta */
    void **workspaces;             /* for each thread */
    rn_top_panels **thread_panels; /* for each thread */
    rn_top_panels *shared;         /* the best of all finished tasks */
    /* Panels are counted in the order of their tasks. A task is in the shard where it starts. */
    double position, shard_start, shard_end;
    rn_search_task *batch;
    size_t n_tasks, next_task;
} search;

/* The panels that hold the included markers and at least one more. */
static double count_nodes(const rn_search_problem *const problem)
{
    return rn_count_subsets(problem, problem->n_markers - problem->n_included,
                            problem->max_size - problem->n_included);
}

void rn_search_plan(rn_search_problem *const problem, const rn_context *const context)
{
    const size_t stride = problem->n_markers + 1;
    double *const counts = RN_NEW(context, double, (problem->max_size + 1) * stride);
    for (size_t most = 1; most <= problem->max_size; most++)
        for (size_t n = 1; n < stride; n++)
            counts[most * stride + n] =
                counts[most * stride + n - 1] + 1 + counts[(most - 1) * stride + n - 1];
    problem->subset_count = counts;

    const double balanced = fmax(count_nodes(problem) / TASKS_WANTED, SMALLEST_TASK);
    const double quick = fmax(task_work / problem->panel_work, 1);
    problem->task_limit = (size_t)fmin(fmin(balanced, quick), LARGEST_TASK);
}

static double clock_seconds(void)
{
#ifdef _OPENMP
    return omp_get_wtime();
#else
    return (double)clock() / CLOCKS_PER_SEC;
#endif
}

static void run_task(const search *const s, const rn_search_task *const task, const int thread)
{
    rn_top_panels *const top_panels = s->thread_panels[thread];
    for (size_t beta = 0; beta < s->problem->n_betas; beta++) {
        rn_top_panels_begin_sweep(top_panels, task, beta);
        s->kernel->sweep(s->models[beta], s->workspaces[thread], task, top_panels);
    }
    rn_top_panels_end_task(top_panels);
}

/* One thread's part of the batch, until it is done or the deadline passes. */
static void take_tasks(search *const s, const double deadline)
{
    const int thread = rn_thread_number();
    do {
        size_t task;
        RN_OMP(critical(regulanet_search))
        {
            task = s->next_task++;
            rn_top_panels_hand_over(s->thread_panels[thread], s->shared);
        }
        if (task >= s->n_tasks)
            return;
        run_task(s, &s->batch[task], thread);
    } while (clock_seconds() < deadline);
}

/* Goes by the clock, since ties or awkward data can make a task far slower than expected. */
static void run_batch(search *const s)
{
    for (s->next_task = 0; s->next_task < s->n_tasks; s->context->poll()) {
        const double deadline = clock_seconds() + poll_seconds;
        RN_OMP(parallel num_threads(s->context->threads) if (s->n_tasks > 1))
        take_tasks(s, deadline);
    }
    s->n_tasks = 0;
}

static void add_task(search *const s, const rn_search_task *const task, const double n_panels)
{
    if (s->position >= s->shard_start && s->position < s->shard_end)
        s->batch[s->n_tasks++] = *task;
    s->position += n_panels;
    if (s->n_tasks == BATCH_TASKS * (size_t)s->context->threads)
        run_batch(s);
}

/* The task's prefix with `marker` added, and everything under that. */
static double count_branch(const rn_search_problem *const problem, const rn_search_task *const task,
                           const size_t marker)
{
    return 1 + rn_count_subsets(problem, problem->n_markers - marker - 1,
                                task->deepest - task->depth - 1);
}

/* Cuts `whole` between branches, none of which is above the limit. */
static void add_branches(search *const s, const rn_search_task *const whole)
{
    rn_search_task task = *whole;
    for (; task.first < whole->last && s->position < s->shard_end; task.first = task.last) {
        double n_panels = 0;
        for (task.last = task.first; task.last < whole->last; task.last++) {
            const double branch = count_branch(s->problem, whole, task.last);
            if (n_panels + branch > (double)s->problem->task_limit)
                break;
            n_panels += branch;
        }
        add_task(s, &task, n_panels);
    }
}

/* Cuts up the subtree under a prefix. Branches shrink as their marker rises: the large ones are
 * cut in turn, apart from their roots. */
static void add_subtree(search *const s, rn_search_task whole)
{
    const rn_search_problem *const problem = s->problem;
    const double n_panels =
        rn_count_subsets(problem, whole.last - whole.first, whole.deepest - whole.depth);
    if (s->position + n_panels <= s->shard_start || s->position >= s->shard_end) {
        s->position += n_panels;
        return;
    }
    rn_search_task roots = whole;
    roots.deepest = whole.depth + 1;
    roots.last = whole.first;
    while (roots.last < whole.last &&
           count_branch(problem, &whole, roots.last) > (double)problem->task_limit)
        roots.last++;
    add_branches(s, &roots);
    for (; whole.first < roots.last; whole.first++) {
        rn_search_task under = whole;
        under.prefix[under.depth++] = (int)under.first++;
        add_subtree(s, under);
    }
    add_branches(s, &whole);
}

static void add_tree(search *const s)
{
    const size_t n_included = s->problem->n_included;
    rn_search_task task = {.depth = 0};
    for (size_t at = 0; at < n_included; at++)
        task.prefix[at] = (int)at;
    if (n_included > 0) {
        task.depth = task.first = n_included - 1;
        task.last = task.deepest = n_included;
        add_task(s, &task, 1);
    }
    task.depth = task.first = n_included;
    task.last = s->problem->n_markers;
    task.deepest = s->problem->max_size;
    if (task.deepest > task.depth)
        add_subtree(s, task);
}

void rn_search(const rn_search_problem *const problem, const rn_search_kernel *const kernel,
               const rn_search_shard *const shard, const rn_context *const context,
               rn_ranking *const rankings)
{
    const size_t threads = (size_t)context->threads;
    const double shard_panels = ceil((count_nodes(problem) + 1) / (double)shard->count);
    search s = {.problem = problem,
                .kernel = kernel,
                .context = context,
                .models = RN_NEW(context, const void *, problem->n_betas),
                .workspaces = RN_NEW(context, void *, threads),
                .thread_panels = RN_NEW(context, rn_top_panels *, threads),
                .shared = rn_new_top_panels(problem, shard->bounds, context),
                .shard_start = shard_panels * (double)shard->index,
                .shard_end = shard_panels * (double)(shard->index + 1),
                .batch = RN_NEW(context, rn_search_task, threads * BATCH_TASKS)};
    for (size_t beta = 0; beta < problem->n_betas; beta++)
        s.models[beta] = kernel->prepare(problem, problem->betas[beta], context);
    for (size_t thread = 0; thread < threads; thread++) {
        s.workspaces[thread] = kernel->new_workspace(s.models[0], context);
        s.thread_panels[thread] = rn_new_top_panels(problem, shard->bounds, context);
    }
    add_tree(&s);
    run_batch(&s);
    for (size_t thread = 0; thread < threads; thread++)
        rn_top_panels_hand_over(s.thread_panels[thread], s.shared);
    for (size_t size = 1; size <= problem->max_size; size++)
        rankings[size] = rn_top_panels_rank(s.shared, size);
}
