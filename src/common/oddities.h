#ifndef RN_COMMON_ODDITIES_H
#define RN_COMMON_ODDITIES_H

/* Passes that look for columns and values that are no ordinary measurements. NaN is skipped.
 * Nothing is allocated. */

#include <stdbool.h>
#include <stddef.h>

enum { RN_MOST_CODES = 10, RN_MOST_TRIMMED = 8 };

typedef struct {
    int n_distinct; /* RN_MOST_CODES + 1 stands for any more */
    bool is_whole;
    bool is_sorted; /* never rises, or never falls; known for whole numbers only */
    double range;   /* likewise */
} rn_column_shape;

rn_column_shape rn_shape_of(const double *column, size_t n);

/* What is left of a column without its `n_trimmed` <= RN_MOST_TRIMMED least and greatest values.
 * `sd` is zero if no value stands out, if fewer than six are left, or if most of them tie at one
 * end. */
typedef struct {
    double low, high, sd;
    double overshoot; /* how far the furthest value lies beyond `low` or `high` */
} rn_column_bulk;

rn_column_bulk rn_bulk_of(const double *column, size_t n, size_t n_trimmed);

#endif
