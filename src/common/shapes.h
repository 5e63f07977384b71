#ifndef RN_COMMON_SHAPES_H
#define RN_COMMON_SHAPES_H

/* What tells a column of codes or row numbers from one of measurements. NaN is skipped. */

#include <stdbool.h>
#include <stddef.h>

enum { RN_MOST_CODES = 10 };

typedef struct {
    int n_distinct; /* RN_MOST_CODES + 1 stands for any more */
    bool is_whole;
    double least, most; /* infinite for an empty column */
    int n_least;
} rn_column_shape;

rn_column_shape rn_shape_of(const double *column, size_t n);

#endif
