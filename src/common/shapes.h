#ifndef RN_COMMON_SHAPES_H
#define RN_COMMON_SHAPES_H

/* What tells a column of codes or row numbers from one of measurements. NaN is skipped. */

#include <stdbool.h>
#include <stddef.h>

#include "common/simd/limits.h"
#include "common/submatrix.h"

enum { RN_MOST_CODES = 10 };

typedef struct {
    int n_distinct; /* RN_MOST_CODES + 1 stands for any more */
    bool is_whole;
    rn_limits limits;
    int n_least;
} rn_column_shape;

rn_column_shape rn_shape_of(rn_isa isa, const double *column, size_t n);

/* Each column's least and greatest value in the selected rows; infinite if it has none. */
void rn_limits_in_rows(const rn_submatrix *x, double *least, double *most);

#endif
