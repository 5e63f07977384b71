#ifndef RN_COMMON_BEST_COLUMNS_H
#define RN_COMMON_BEST_COLUMNS_H

#include <stddef.h>

/* Fills `best` with the n_wanted <= n_columns columns of highest `score`, best first, from 0. The
 * earlier wins a tie. */
void rn_list_best(const double *score, size_t n_columns, size_t n_wanted, int *best);

#endif
