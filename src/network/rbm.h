#ifndef RN_NETWORK_RBM_H
#define RN_NETWORK_RBM_H

#include "network/gene_pairs.h"
#include "network/simd/rbm.h"

/* The free-energy gaps of each pair, whose genes are normal scores. `gaps` is pairs by 2,
 * column-major: with the first gene as the source, then with the second. */
void rn_rbm_gaps(const rn_context *context, const rn_rbm_design *design, const rn_gene_pairs *pairs,
                 double *gaps);

/* Random walks among the pairings of `scores` with itself. A step swaps up to `max_swaps` pairs of
 * samples, and is taken only if the larger gap stays at or above `level`. A walk that starts
 * uniform on such pairings therefore stays so. */
typedef struct {
    const double *scores; /* one for each sample */
    const double *starts; /* samples by walks: each a reordering of `scores` */
    const double *start_gaps;
    size_t n_walks, n_steps;
    size_t max_swaps; /* 0 shuffles all samples at each step */
    double level;
    uint64_t seed;
} rn_rbm_walks;

/* Writes every walk's state after each step, the walks varying fastest: `states` is samples by
 * (walks * steps), and `gaps` has a value for each state. Returns the number of steps taken. */
size_t rn_rbm_walk(const rn_context *context, const rn_rbm_design *design,
                   const rn_rbm_walks *walks, double *states, double *gaps);

#endif
