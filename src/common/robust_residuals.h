#ifndef RN_COMMON_ROBUST_RESIDUALS_H
#define RN_COMMON_ROBUST_RESIDUALS_H

#include "common/context.h"

/* Replaces each column of `values` by its residuals from a Huber regression on `basis`, which is
 * orthonormal, with n_samples rows. NaN values take no part, and stay. */
void rn_robust_residuals(const rn_context *context, const double *basis, size_t n_basis,
                         double *values, size_t n_samples, size_t n_genes);

#endif
