#ifndef RN_NETWORK_RIDGE_H
#define RN_NETWORK_RIDGE_H

#include "common/context.h"

/* Factors P = inverse(Z'Z + penalty * I), up to a constant, without forming it.
 * z          n_samples by n_genes, with columns of length 1 or 0
 * penalty    above 0
 * factors    min(n_samples, n_genes) by n_genes, packed as in common/simd/products.h, and zeroed by
 * the caller. The inner product of two different columns, times the sign that is returned, is the
 * genes' partial correlation -P[i, j] / sqrt(P[i, i] P[j, j]) precision  the diagonal of P Takes
 * time in proportion to n_samples * n_genes * min(n_samples, n_genes). */
int rn_ridge_factors(const rn_context *context, const double *z, size_t n_samples, size_t n_genes,
                     double penalty, float *factors, double *precision);

#endif
