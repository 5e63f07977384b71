#ifndef RN_NETWORK_SIMD_RBM_H
#define RN_NETWORK_SIMD_RBM_H

#include "common/context.h"

/* Pairs are trained this many at a time, one in each lane. */
enum { RN_RBM_BLOCK = RN_MOST_FLOATS };

enum { RN_RBM_MOST_NODES = 16 };

/* Weighted values that stand for all the samples of a gene; their masses sum to 1. */
typedef struct {
    const float *nodes, *mass;
    size_t size; /* at most RN_RBM_MOST_NODES */
} rn_quadrature;

/* A machine has two visible units, a source gene and a target gene. No hidden unit's input may
 * pass 87 in size, where its odds would overflow; epochs * rate <= 10 ensures that. */
typedef struct {
    size_t n_samples;
    rn_quadrature source, target; /* their grid stands for every shuffled pairing */
    /* Each hidden unit's bias and weight from the source, at the start. */
    const float *bias, *weight;
    size_t n_hidden;
    int epochs;
    float rate;
} rn_rbm_design;

/* Trains a machine for each pair of a block, and gives its free-energy gap. `source` and `target`
 * hold RN_RBM_BLOCK values for the first sample, then as many for the second, and so on. */
RN_DECLARE_KERNEL(void, rn_rbm_block_gaps, const rn_rbm_design *design, const float *source,
                  const float *target, float gaps[RN_RBM_BLOCK]);

#endif
