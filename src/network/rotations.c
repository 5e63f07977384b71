#include "network/rotations.h"

#include <math.h>
#include <string.h>

#include "common/simd/rounding.h"
#include "common/simd/sums.h"
#include "common/threads.h"

enum { LABELLINGS_PER_TASK = 56, PAIRS_PER_POLL = 32768 };

typedef struct {
    size_t from, to;
} range;

typedef struct {
    double *counts, *evidence, *shares;
} tallies;

static void count_pairs(const rn_isa isa, const rn_rotation_test *const test, const range pairs,
                        const range times, double *const along, const tallies *const out)
{
    const size_t width = (times.to - times.from) * test->rank;
    const size_t stride = test->n_labellings * test->rank;
    for (size_t pair = pairs.from; pair < pairs.to; pair++) {
        memset(along, 0, width * sizeof *along);
        for (size_t k = 0; k < test->depth; k++) {
            RN_PICK(isa, rn_add_multiple)
            (along, test->contrasts[pair * test->depth + k],
             test->directions + k * stride + times.from * test->rank, width);
        }
        double *const one = out->evidence + (size_t)test->first[pair] * test->n_labellings;
        double *const other = out->evidence + (size_t)test->second[pair] * test->n_labellings;
        const double strength = test->strength[pair], n_bins = (double)test->n_bins;
        const double *part = along;
        for (size_t time = times.from; time < times.to; time++) {
            double share = 0;
            for (size_t k = 0; k < test->rank; k++, part++)
                share += *part * *part;
            const size_t bin = share < 1 ? (size_t)(int)(sqrt(share) * n_bins) : test->n_bins;
            out->counts[time * test->n_bins + rn_min_size(bin, test->n_bins - 1)]++;
            one[time] += strength * share;
            other[time] += strength * share;
            if (time == 0)
                out->shares[pair] = share;
        }
    }
}

void rn_count_rotated(const rn_context *const context, const rn_rotation_test *const test,
                      double *const counts, double *const evidence, double *const shares)
{
    const tallies out = {counts, evidence, shares};
    const size_t room = rn_round_up(LABELLINGS_PER_TASK * test->rank, 16);
    double *const scratch = RN_NEW(context, double, ((size_t)context->threads * room));
    for (size_t start = 0; start < test->n_pairs; start += PAIRS_PER_POLL) {
        const range pairs = {start, rn_min_size(start + PAIRS_PER_POLL, test->n_pairs)};
        RN_OMP(parallel for schedule(dynamic) num_threads(context->threads))
        for (size_t time = 0; time < test->n_labellings; time += LABELLINGS_PER_TASK) {
            const range times = {time, rn_min_size(time + LABELLINGS_PER_TASK, test->n_labellings)};
            count_pairs(context->isa, test, pairs, times,
                        scratch + (size_t)rn_thread_number() * room, &out);
        }
        context->poll();
    }
}
