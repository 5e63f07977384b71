#ifndef RN_COMMON_SUBMATRIX_H
#define RN_COMMON_SUBMATRIX_H

#include <stddef.h>

/* Some rows and columns of a column-major matrix, read in place. Where a function allows NULL
 * indices, they mean the first ones. */
typedef struct {
    const double *values;
    size_t stride; /* rows of the whole matrix */
    const int *rows, *columns;
    size_t n_rows, n_columns;
} rn_submatrix;

/* All of the whole matrix's rows, in the submatrix's column j. */
static inline const double *rn_column_of(const rn_submatrix *const x, const size_t j)
{
    return x->values + (x->columns != NULL ? (size_t)x->columns[j] : j) * x->stride;
}

#endif
