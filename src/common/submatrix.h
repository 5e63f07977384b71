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

#endif
