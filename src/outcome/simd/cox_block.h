#ifndef RN_OUTCOME_SIMD_COX_BLOCK_H
#define RN_OUTCOME_SIMD_COX_BLOCK_H

#include <stddef.h>

#include "common/simd/isa.h"

/* A block holds this many columns side by side: block[row * RN_COX_BLOCK + column]. */
enum { RN_COX_BLOCK = RN_MOST_DOUBLES };

/* The rows are in the order of rn_follow_up, in one stratum. */
typedef struct {
    size_t n_rows;
    const double *event;
    const size_t *ends; /* at the first of tied rows: the row after the last */
} rn_cox_design;

/* The Cox regression on each column, of rn_cox_screen(). `block` may hold NaN, and is overwritten,
 * as is `scratch`, which has its size. */
RN_DECLARE_KERNEL(void, rn_cox_block, const rn_cox_design *design, double *block, double *scratch,
                  double *effect, double *error);

#endif
