#ifndef RN_COMMON_SPREAD_H
#define RN_COMMON_SPREAD_H

#include "common/context.h"

/* Fills `columns`, rising and from 0, with the 1 <= n_wanted <= n_columns columns that vary most
 * over n_rows >= 1 `rows`; the earlier on a tie. A column of `values` has `stride` elements. */
void rn_most_variable(const rn_context *context, const double *values, size_t stride,
                      size_t n_columns, const int *rows, size_t n_rows, size_t n_wanted,
                      int *columns);

#endif
