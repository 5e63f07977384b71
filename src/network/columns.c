#include "network/columns.h"

#include "common/simd/rounding.h"
#include "common/simd/sums.h"
#include "common/threads.h"

enum { WORK_PER_BATCH = 100000000 };

void rn_pair_products(const rn_context *const context, const double *const left,
                      const double *const right, const size_t depth, const int *const first,
                      const int *const second, const size_t n_pairs, double *const out)
{
    const size_t batch = 1 + WORK_PER_BATCH / (depth + 1);
    for (size_t start = 0; start < n_pairs; start += batch) {
        const size_t end = rn_min_size(start + batch, n_pairs);
        RN_OMP(parallel for num_threads(context->threads))
        for (size_t k = start; k < end; k++)
            out[k] = RN_PICK(context->isa, rn_dot)(left + (size_t)first[k] * depth,
                                                   right + (size_t)second[k] * depth, depth);
        context->poll();
    }
}

static void mix_column(const rn_isa isa, const rn_mixture *const m, const size_t j,
                       double *const out)
{
    for (size_t i = 0; i < m->depth; i++)
        out[i] = m->own[j] * m->start[j * m->depth + i];
    for (size_t slot = j * m->n_parts; slot < (j + 1) * m->n_parts; slot++) {
        const double *const part = m->x + (size_t)m->parts[slot] * m->depth;
        if (m->weights[slot] != 0) {
            RN_PICK(isa, rn_add_multiple)(out, m->weights[slot], part, m->depth);
        }
    }
}

void rn_mix_columns(const rn_context *const context, const rn_mixture *const mixture,
                    double *const out)
{
    const size_t batch = 1 + WORK_PER_BATCH / (mixture->depth * mixture->n_parts + 1);
    for (size_t start = 0; start < mixture->n_columns; start += batch) {
        const size_t end = rn_min_size(start + batch, mixture->n_columns);
        RN_OMP(parallel for num_threads(context->threads))
        for (size_t j = start; j < end; j++)
            mix_column(context->isa, mixture, j, out + j * mixture->depth);
        context->poll();
    }
}
