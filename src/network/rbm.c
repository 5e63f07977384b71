#include "network/rbm.h"

#include <string.h>

#include "common/random.h"
#include "common/threads.h"

/* Training cases, summed over blocks, that a thread takes between two chances to interrupt. */
enum { CASES_PER_BATCH = 1 << 17 };

/* Up to RN_RBM_BLOCK pairs, laid out for the kernel. Unused lanes keep what they held. */
typedef struct {
    float *first, *second;
} block;

static block *new_blocks(const rn_context *const context, const size_t n_samples)
{
    block *const blocks = RN_NEW(context, block, (size_t)context->threads);
    for (int thread = 0; thread < context->threads; thread++)
        blocks[thread] = (block){RN_NEW(context, float, (n_samples * RN_RBM_BLOCK)),
                                 RN_NEW(context, float, (n_samples * RN_RBM_BLOCK))};
    return blocks;
}

static void load_lane(const block lanes, const size_t lane, const double *const first,
                      const double *const second, const size_t n_samples)
{
    for (size_t i = 0; i < n_samples; i++) {
        lanes.first[i * RN_RBM_BLOCK + lane] = (float)first[i];
        lanes.second[i * RN_RBM_BLOCK + lane] = (float)second[i];
    }
}

static void train_both_ways(const rn_context *const context, const rn_rbm_design *const design,
                            const block lanes, float gaps[2][RN_RBM_BLOCK])
{
    RN_PICK(context->isa, rn_rbm_block_gaps)(design, lanes.first, lanes.second, gaps[0]);
    RN_PICK(context->isa, rn_rbm_block_gaps)(design, lanes.second, lanes.first, gaps[1]);
}

/* The pairs in a batch, if each is trained `times` times: whole blocks for each thread. */
static size_t batch_size(const rn_context *const context, const rn_rbm_design *const design,
                         const size_t times)
{
    const size_t n_blocks =
        CASES_PER_BATCH / (design->n_samples + RN_RBM_MOST_NODES) / rn_max_size(times, 1) + 1;
    return (size_t)context->threads * n_blocks * RN_RBM_BLOCK;
}

void rn_rbm_gaps(const rn_context *const context, const rn_rbm_design *const design,
                 const rn_gene_pairs *const pairs, double *const gaps)
{
    const block *const blocks = new_blocks(context, design->n_samples);
    const size_t batch = batch_size(context, design, 1);
    for (size_t start = 0; start < pairs->n_pairs; start += batch) {
        const size_t end = rn_min_size(start + batch, pairs->n_pairs);
        RN_OMP(parallel for num_threads(context->threads) schedule(dynamic))
        for (size_t pair = start; pair < end; pair += RN_RBM_BLOCK) {
            const block lanes = blocks[rn_thread_number()];
            const size_t n_lanes = rn_min_size(RN_RBM_BLOCK, end - pair);
            for (size_t lane = 0; lane < n_lanes; lane++)
                load_lane(lanes, lane, rn_gene_values(pairs, pairs->first[pair + lane]),
                          rn_gene_values(pairs, pairs->second[pair + lane]), design->n_samples);
            float found[2][RN_RBM_BLOCK];
            train_both_ways(context, design, lanes, found);
            for (size_t lane = 0; lane < n_lanes; lane++) {
                gaps[pair + lane] = found[0][lane];
                gaps[pairs->n_pairs + pair + lane] = found[1][lane];
            }
        }
        context->poll();
    }
}

static size_t draw_below(rn_random *const random, const size_t limit)
{
    return (size_t)(rn_random_uniform(random) * (double)limit);
}

/* A move and its reverse are equally likely, which is what keeps the walk uniform. */
static void perturb(double *const state, const size_t n, const size_t max_swaps, rn_random random)
{
    const size_t n_swaps = max_swaps == 0 ? n : 1 + draw_below(&random, max_swaps);
    for (size_t k = 0; k < n_swaps; k++) {
        const size_t i = max_swaps == 0 ? k : draw_below(&random, n);
        const size_t j = draw_below(&random, max_swaps == 0 ? k + 1 : n);
        const double held = state[i];
        state[i] = state[j];
        state[j] = held;
    }
}

/* Moves one block of walks, from `walk` on, through `step`. Returns how many of them took it. */
static size_t step_block(const rn_context *const context, const rn_rbm_design *const design,
                         const rn_rbm_walks *const walks, const size_t walk, const size_t step,
                         const block lanes, double *const states, double *const gaps)
{
    const size_t n = design->n_samples, at = step * walks->n_walks + walk;
    const size_t n_lanes = rn_min_size(RN_RBM_BLOCK, walks->n_walks - walk);
    const double *const old =
        step == 0 ? walks->starts + walk * n : states + (at - walks->n_walks) * n;
    const double *const old_gaps =
        step == 0 ? walks->start_gaps + walk : gaps + (at - walks->n_walks);
    double *const moved = states + at * n;
    memcpy(moved, old, n_lanes * n * sizeof(double));
    for (size_t lane = 0; lane < n_lanes; lane++) {
        perturb(moved + lane * n, n, walks->max_swaps, rn_random_stream(walks->seed, at + lane));
        load_lane(lanes, lane, walks->scores, moved + lane * n, n);
    }
    float found[2][RN_RBM_BLOCK];
    train_both_ways(context, design, lanes, found);
    size_t n_taken = 0;
    for (size_t lane = 0; lane < n_lanes; lane++) {
        const double gap = found[0][lane] > found[1][lane] ? found[0][lane] : found[1][lane];
        const bool taken = gap >= walks->level;
        gaps[at + lane] = taken ? gap : old_gaps[lane];
        if (!taken)
            memcpy(moved + lane * n, old + lane * n, n * sizeof(double));
        n_taken += taken;
    }
    return n_taken;
}

size_t rn_rbm_walk(const rn_context *const context, const rn_rbm_design *const design,
                   const rn_rbm_walks *const walks, double *const states, double *const gaps)
{
    const block *const blocks = new_blocks(context, design->n_samples);
    const size_t batch = batch_size(context, design, walks->n_steps);
    size_t n_taken = 0;
    for (size_t start = 0; start < walks->n_walks; start += batch) {
        const size_t end = rn_min_size(start + batch, walks->n_walks);
        RN_OMP(parallel for num_threads(context->threads) schedule(dynamic) reduction(+ : n_taken))
        for (size_t walk = start; walk < end; walk += RN_RBM_BLOCK)
            for (size_t step = 0; step < walks->n_steps; step++)
                n_taken += step_block(context, design, walks, walk, step,
                                      blocks[rn_thread_number()], states, gaps);
        context->poll();
    }
    return n_taken;
}
