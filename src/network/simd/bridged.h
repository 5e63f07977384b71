#ifndef RN_NETWORK_SIMD_BRIDGED_H
#define RN_NETWORK_SIMD_BRIDGED_H

#include "common/context.h"

/* One gene's machine, with as many visible and hidden units as samples. Every vector, and both
 * sides of `weights`, are padded with zeros to a multiple of RN_MOST_FLOATS. */
typedef struct {
    float *weights; /* a row for each visible unit */
    float *gene;    /* the visible units, from 0 to 1 */
    float *hidden;  /* activations in the last epoch */
    /* Scratch: the hidden units' input, the rebuilt gene, and its hidden units' input. */
    float *input, *rebuilt, *echo;
    /* In training, the true weights are weights + gene positive' - rebuilt negative'. The second
     * term is never added in, and the third only on the next pass over the weights. */
    float *positive, *negative;
} rn_bridged_machine;

typedef struct {
    size_t n_samples;
    const float *is_unit; /* padded: 1 for each sample, then 0 */
    int max_epochs;
    float rate, max_error;
} rn_bridged_rules;

/* Trains two machines, given their weights and genes, across the bridge. Returns the number of
 * epochs until both squared errors were below the limit, or 0 if they never were. */
RN_DECLARE_KERNEL(int, rn_train_bridged, const rn_bridged_machine machines[2],
                  const rn_bridged_rules *rules);

#endif
