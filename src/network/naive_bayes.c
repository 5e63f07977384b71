#include "network/naive_bayes.h"

#include <math.h>

#include "common/simd/rounding.h"
#include "common/threads.h"
#include "network/simd/naive_bayes.h"

enum { VALUES_PER_BATCH = 1 << 24 };

static const double two_pi = 6.283185307179586;

typedef struct {
    double mean, sd;
    double log_divisor; /* turns a sum of Gaussian terms into the mean of Eq. 32 */
} gaussian;

static gaussian fit_gaussian(const double *const x, const size_t n)
{
    double mean = 0, spread = 0, squares = 0;
    for (size_t i = 0; i < n; i++)
        mean += x[i] / (double)n;
    for (size_t i = 0; i < n; i++)
        spread = fabs(x[i] - mean) > spread ? fabs(x[i] - mean) : spread;
    /* Scaled first, so that the squares neither overflow nor vanish. */
    for (size_t i = 0; i < n; i++) {
        const double deviation = (x[i] - mean) / spread;
        squares += deviation * deviation;
    }
    const double sd = spread * sqrt(squares / (double)n);
    /* The paper has sd under the root, where a Gaussian density has its square. */
    return (gaussian){mean, sd, log((double)n * sqrt(two_pi * sd))};
}

static double log_likelihood(const rn_context *const context, const double *const x, const size_t n,
                             const gaussian given)
{
    return RN_PICK(context->isa, rn_log_sum_gaussian)(x, n, given.mean, given.sd) -
           given.log_divisor;
}

void rn_naive_bayes(const rn_context *const context, const rn_gene_pairs *const pairs,
                    double *const log_likelihoods)
{
    const size_t n = pairs->n_samples, batch = VALUES_PER_BATCH / n + 1;
    gaussian *const fits = RN_NEW(context, gaussian, pairs->n_genes);
    for (size_t gene = 0; gene < pairs->n_genes; gene++)
        fits[gene] = fit_gaussian(pairs->values + gene * n, n);
    for (size_t start = 0; start < pairs->n_pairs; start += batch) {
        const size_t end = rn_min_size(start + batch, pairs->n_pairs);
        RN_OMP(parallel for num_threads(context->threads))
        for (size_t pair = start; pair < end; pair++) {
            const int first = pairs->first[pair], second = pairs->second[pair];
            log_likelihoods[pair] =
                log_likelihood(context, rn_gene_values(pairs, first), n, fits[second]);
            log_likelihoods[pairs->n_pairs + pair] =
                log_likelihood(context, rn_gene_values(pairs, second), n, fits[first]);
        }
        context->poll();
    }
}
