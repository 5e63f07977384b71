#include "network/simd/bridged.h"

#include "common/simd/begin.h"
#include "common/simd/logistic.h"

/* Sums along a row keep BLOCK partial sums at every vector width, and so the same bits. */
enum { BLOCK = RN_MOST_FLOATS, ROWS_AT_ONCE = 4 };

typedef float quad __attribute__((vector_size(16)));

RN_INLINE quad fold_block(const float partial[BLOCK])
{
    quad q[4];
    RN_UNROLL
    for (int k = 0; k < 4; k++)
        memcpy(&q[k], partial + 4 * k, sizeof(quad));
    return (q[0] + q[2]) + (q[1] + q[3]);
}

RN_INLINE float sum_block(const float partial[BLOCK])
{
    const quad sum = fold_block(partial);
    return (sum[0] + sum[2]) + (sum[1] + sum[3]);
}

/* Lane 0 + lane 1 and lane 2 + lane 3, of `a` and then of `b`. */
RN_INLINE quad add_neighbours(const quad a, const quad b)
{
    return (quad){a[0], a[2], b[0], b[2]} + (quad){a[1], a[3], b[1], b[3]};
}

RN_INLINE float dot(const float *const a, const float *const b, const size_t width)
{
    float partial[BLOCK];
    for (size_t part = 0; part < BLOCK; part += VF_LANES) {
        vf sum = {0};
        for (size_t j = part; j < width; j += BLOCK)
            sum += vf_load(a + j) * vf_load(b + j);
        vf_store(partial + part, sum);
    }
    return sum_block(partial);
}

RN_INLINE void activate(const float *const input, const float *const is_unit, const size_t width,
                        float *const out)
{
    for (size_t j = 0; j < width; j += VF_LANES)
        vf_store(out + j, vf_logistic(vf_load(input + j)) * vf_load(is_unit + j));
}

/* Adds to `input` what the visible units from `start` to `end` send through their rows. */
RN_INLINE void send_up(const float *const weights, const float *const visible, const size_t start,
                       const size_t end, const size_t width, float *const input)
{
    for (size_t i = start; i < end; i += ROWS_AT_ONCE) {
        const float v0 = visible[i], v1 = visible[i + 1], v2 = visible[i + 2], v3 = visible[i + 3];
        for (size_t j = 0; j < width; j += VF_LANES) {
            const float *const at = weights + i * width + j;
            const vf upper = v0 * vf_load(at) + v1 * vf_load(at + width);
            const vf lower = v2 * vf_load(at + 2 * width) + v3 * vf_load(at + 3 * width);
            vf_store(input + j, vf_load(input + j) + (upper + lower));
        }
    }
}

/* Makes the last epoch's update to a few rows (Eq. 29) while they are in registers, and gives
 * what their visible units then receive from `hidden` (Eq. 14). */
RN_INLINE quad update_and_send_down(const rn_bridged_machine machine, const float *const hidden,
                                    const size_t row, const size_t width)
{
    float partial[ROWS_AT_ONCE][BLOCK];
    vf rebuilt[ROWS_AT_ONCE];
    RN_UNROLL
    for (size_t i = 0; i < ROWS_AT_ONCE; i++)
        rebuilt[i] = vf_splat(machine.rebuilt[row + i]);
    for (size_t part = 0; part < BLOCK; part += VF_LANES) {
        vf sum[ROWS_AT_ONCE] = {{0}};
        for (size_t j = part; j < width; j += BLOCK) {
            const vf negative = vf_load(machine.negative + j), from = vf_load(hidden + j);
            RN_UNROLL
            for (size_t i = 0; i < ROWS_AT_ONCE; i++) {
                float *const at = machine.weights + (row + i) * width + j;
                const vf weight = vf_load(at) - rebuilt[i] * negative;
                vf_store(at, weight);
                sum[i] += weight * from;
            }
        }
        RN_UNROLL
        for (size_t i = 0; i < ROWS_AT_ONCE; i++)
            vf_store(partial[i] + part, sum[i]);
    }
    return add_neighbours(add_neighbours(fold_block(partial[0]), fold_block(partial[1])),
                          add_neighbours(fold_block(partial[2]), fold_block(partial[3])));
}

/* Rebuilds the gene from `hidden` and sends it up again, in one pass over the weights. Returns
 * the squared error (Eq. 27). */
static float rebuild(const rn_bridged_machine machine, const float *const hidden,
                     const rn_bridged_rules *const rules, const size_t width)
{
    const size_t n = rules->n_samples;
    const float along_gene = dot(machine.positive, hidden, width);
    float error[BLOCK] = {0};
    for (size_t row = 0; row < width; row += BLOCK) {
        float received[BLOCK] = {0};
        for (size_t i = 0; i < rn_min_size(BLOCK, n - row); i += ROWS_AT_ONCE) {
            const quad sums = update_and_send_down(machine, hidden, row + i, width);
            memcpy(received + i, &sums, sizeof sums);
        }
        /* One block behind, so that the processor need not wait for the activations. */
        if (row > 0)
            send_up(machine.weights, machine.rebuilt, row - BLOCK, row, width, machine.echo);
        for (size_t i = 0; i < BLOCK; i += VF_LANES) {
            const vf gene = vf_load(machine.gene + row + i);
            const vf rebuilt = vf_logistic(vf_load(received + i) + along_gene * gene) *
                               vf_load(rules->is_unit + row + i);
            vf_store(machine.rebuilt + row + i, rebuilt);
            vf_store(error + i, vf_load(error + i) + (gene - rebuilt) * (gene - rebuilt));
        }
    }
    send_up(machine.weights, machine.rebuilt, width - BLOCK, n, width, machine.echo);
    return sum_block(error);
}

/* The update has rank two, so its effect on the gene's own hidden input needs no pass over the
 * weights. */
static void prepare_update(const rn_bridged_machine machine, const rn_bridged_rules *const rules,
                           const size_t width)
{
    const float step = rules->rate / (float)rules->n_samples;
    const float square = dot(machine.gene, machine.gene, width);
    const float overlap = dot(machine.gene, machine.rebuilt, width);
    for (size_t j = 0; j < width; j += VF_LANES) {
        const vf so_far = vf_load(machine.positive + j);
        const vf echo = vf_logistic(vf_load(machine.echo + j) + overlap * so_far);
        const vf positive = step * vf_load(machine.hidden + j);
        const vf negative = step * vf_load(rules->is_unit + j) * echo;
        vf_store(machine.positive + j, so_far + positive);
        vf_store(machine.negative + j, negative);
        vf_store(machine.input + j,
                 vf_load(machine.input + j) + (square * positive - overlap * negative));
        vf_store(machine.echo + j, vf_splat(0.0F));
    }
}

static void start(const rn_bridged_machine machine, const size_t n_samples, const size_t width)
{
    float *const scratch[] = {machine.input, machine.rebuilt, machine.echo, machine.positive,
                              machine.negative};
    for (size_t k = 0; k < sizeof scratch / sizeof *scratch; k++)
        memset(scratch[k], 0, width * sizeof(float));
    send_up(machine.weights, machine.gene, 0, n_samples, width, machine.input);
}

int RN_KERNEL(rn_train_bridged)(const rn_bridged_machine machines[2],
                                const rn_bridged_rules *const rules)
{
    const size_t width = rn_round_up(rules->n_samples, BLOCK);
    for (int side = 0; side < 2; side++)
        start(machines[side], rules->n_samples, width);
    for (int epoch = 1; epoch <= rules->max_epochs; epoch++) {
        for (int side = 0; side < 2; side++)
            activate(machines[side].input, rules->is_unit, width, machines[side].hidden);
        bool converged = true;
        for (int turn = 0; turn < 2; turn++) {
            /* The machine that went last goes first: its weights are still in the cache. */
            const int side = (epoch + turn) % 2;
            const float *const hidden = machines[epoch == 1 ? side : 1 - side].hidden;
            converged &= rebuild(machines[side], hidden, rules, width) < rules->max_error;
        }
        if (converged)
            return epoch;
        for (int side = 0; side < 2; side++)
            prepare_update(machines[side], rules, width);
    }
    return 0;
}

#include "common/simd/end.h"
