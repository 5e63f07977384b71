#ifndef RN_COMMON_GAP_SYSTEMS_H
#define RN_COMMON_GAP_SYSTEMS_H

#include "common/context.h"

typedef struct {
    const double *precision; /* n_markers square, positive definite */
    const int *is_absent;    /* n_rows by n_markers */
    size_t n_rows, n_markers;
} rn_gap_systems;

/* What integrating a row's absent markers out of a Gaussian needs. With A the block of the
 * precision for those markers, the row's entries b in `values` (laid out as `is_absent`) become
 * A^-1 b, and its others 0. `half_log_det` gets log |A| / 2 for each row. */
void rn_solve_gap_systems(const rn_context *context, const rn_gap_systems *systems, double *values,
                          double *half_log_det);

#endif
