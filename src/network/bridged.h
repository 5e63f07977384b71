#ifndef RN_NETWORK_BRIDGED_H
#define RN_NETWORK_BRIDGED_H

#include "common/context.h"
#include "network/gene_pairs.h"

typedef struct {
    int max_epochs;
    double rate, max_error;
    uint64_t seed;
} rn_bridged_settings;

/* Trains the bridged machines of each pair, whose genes run from 0 to 1. A pair's random stream
 * depends only on the seed and its two columns.
 * epochs   one for each pair; 0 where it did not converge
 * weights  pairs by 2, column-major; NaN where the pair did not converge, or no hidden unit was
 *          active in both machines */
void rn_bridged_weights(const rn_context *context, const rn_gene_pairs *pairs,
                        const rn_bridged_settings *settings, int *epochs, double *weights);

#endif
