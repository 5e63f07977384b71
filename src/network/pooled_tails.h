#ifndef RN_NETWORK_POOLED_TAILS_H
#define RN_NETWORK_POOLED_TAILS_H

#include <stddef.h>

/* `counts` is n_bins by n_labellings. pooled[b] gets how many of all are in bin b or above, and
 * best[l] the greatest share of those, over the bins, that labelling l holds. */
void rn_pool_tails(const double *counts, size_t n_bins, size_t n_labellings, double *pooled,
                   double *best);

#endif
