#include "network/bridged.h"

#include <math.h>

#include "common/random.h"
#include "common/simd/rounding.h"
#include "common/threads.h"
#include "network/simd/bridged.h"

/* Weight updates that a thread may make between two chances to interrupt. */
static const size_t updates_per_batch = (size_t)1 << 31;

static rn_bridged_machine new_machine(const rn_context *const context, const size_t width)
{
    float *const vectors = RN_NEW(context, float, 7 * width);
    return (rn_bridged_machine){.weights = RN_NEW(context, float, (width * width)),
                                .gene = vectors,
                                .hidden = vectors + width,
                                .input = vectors + 2 * width,
                                .rebuilt = vectors + 3 * width,
                                .echo = vectors + 4 * width,
                                .positive = vectors + 5 * width,
                                .negative = vectors + 6 * width};
}

/* Loads a gene, and draws weights that are uniform within 1 / sqrt(n) of zero (Eq. 2). */
static void reset_machine(const rn_bridged_machine *const machine, const double *const gene,
                          const size_t n, rn_random *const random)
{
    const size_t width = rn_round_up(n, RN_MOST_FLOATS);
    const float step = (float)(0x1p-15 / sqrt((double)n));
    for (size_t i = 0; i < n; i++) {
        machine->gene[i] = (float)gene[i];
        float *const row = machine->weights + i * width;
        /* Sixteen bits are fine enough for a start, so each draw gives four weights. */
        for (size_t j = 0; j < n; j += 4) {
            const uint64_t bits = rn_random_next(random);
            const uint32_t low = (uint32_t)bits, high = (uint32_t)(bits >> 32);
            const uint32_t digits[4] = {low & 0xFFFF, low >> 16, high & 0xFFFF, high >> 16};
            for (size_t k = 0; k < 4; k++)
                row[j + k] = ((float)(int32_t)digits[k] - 32767.5F) * step;
        }
        for (size_t j = n; j % 4 != 0; j++)
            row[j] = 0;
    }
}

/* Each machine's mean activation over the hidden units that pass a shared threshold in both. */
static void mean_shared_activations(const rn_bridged_machine machines[2], const size_t n,
                                    rn_random *const random, double means[2])
{
    double sums[2] = {0, 0};
    size_t n_shared = 0;
    for (size_t j = 0; j < n; j++) {
        const double threshold = rn_random_uniform(random);
        const double first = machines[0].hidden[j], second = machines[1].hidden[j];
        if (first > threshold && second > threshold) {
            sums[0] += first;
            sums[1] += second;
            n_shared++;
        }
    }
    for (int side = 0; side < 2; side++)
        means[side] = n_shared > 0 ? sums[side] / (double)n_shared : (double)NAN;
}

void rn_bridged_weights(const rn_context *const context, const rn_gene_pairs *const pairs,
                        const rn_bridged_settings *const settings, int *const epochs,
                        double *const weights)
{
    const size_t n = pairs->n_samples, width = rn_round_up(n, RN_MOST_FLOATS);
    const size_t threads = (size_t)context->threads;
    float *const is_unit = RN_NEW(context, float, width);
    for (size_t i = 0; i < n; i++)
        is_unit[i] = 1;
    const rn_bridged_rules rules = {n, is_unit, settings->max_epochs, (float)settings->rate,
                                    (float)settings->max_error};
    rn_bridged_machine *const machines = RN_NEW(context, rn_bridged_machine, 2 * threads);
    for (size_t k = 0; k < 2 * threads; k++)
        machines[k] = new_machine(context, width);

    const size_t most_updates = 2 * width * width * (size_t)settings->max_epochs;
    const size_t batch = threads * (updates_per_batch / (most_updates + 1) + 1);
    for (size_t start = 0; start < pairs->n_pairs; start += batch) {
        const size_t end = rn_min_size(start + batch, pairs->n_pairs);
        RN_OMP(parallel for num_threads(context->threads) schedule(dynamic))
        for (size_t pair = start; pair < end; pair++) {
            const rn_bridged_machine *const own = machines + 2 * rn_thread_number();
            const int first = pairs->first[pair], second = pairs->second[pair];
            rn_random random =
                rn_random_stream(settings->seed, (uint64_t)first << 32 | (uint64_t)second);
            reset_machine(&own[0], rn_gene_values(pairs, first), n, &random);
            reset_machine(&own[1], rn_gene_values(pairs, second), n, &random);
            epochs[pair] = RN_PICK(context->isa, rn_train_bridged)(own, &rules);
            double means[2] = {NAN, NAN};
            if (epochs[pair] > 0)
                mean_shared_activations(own, n, &random, means);
            weights[pair] = means[0];
            weights[pairs->n_pairs + pair] = means[1];
        }
        context->poll();
    }
}
