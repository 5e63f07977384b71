#ifndef RN_NETWORK_COLUMNS_H
#define RN_NETWORK_COLUMNS_H

#include "common/context.h"

/* Sums and products of the columns of column-major matrices with `depth` rows. */

/* out[k] is the inner product of column first[k] of `left` with column second[k] of `right`. */
void rn_pair_products(const rn_context *context, const double *left, const double *right,
                      size_t depth, const int *first, const int *second, size_t n_pairs,
                      double *out);

/* Column j of `out` is the sum over its `n_parts` slots s = j * n_parts + k of weights[s] times
 * column parts[s] of `x`, plus own[j] times column j of `start`. */
typedef struct {
    const double *start, *own, *x, *weights;
    const int *parts;
    size_t depth, n_parts, n_columns;
} rn_mixture;

void rn_mix_columns(const rn_context *context, const rn_mixture *mixture, double *out);

#endif
