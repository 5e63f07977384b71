#ifndef RN_NETWORK_NAIVE_BAYES_H
#define RN_NETWORK_NAIVE_BAYES_H

#include "common/context.h"
#include "network/gene_pairs.h"

/* `log_likelihoods` is pairs by 2, column-major: log p(first | second), then log p(second | first).
 * No gene of a pair may be constant. */
void rn_naive_bayes(const rn_context *context, const rn_gene_pairs *pairs, double *log_likelihoods);

#endif
