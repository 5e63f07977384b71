#ifndef RN_CLASSIFY_SCREEN_H
#define RN_CLASSIFY_SCREEN_H

#include "common/ranks.h"

/* Classes of a submatrix's rows: the true ones, then each permutation of them. */
typedef struct {
    const int *classes; /* n_rows by n_labellings, from 0 */
    size_t n_labellings, n_classes;
} rn_labellings;

typedef struct {
    const uint32_t *members; /* n_rows by n_labellings: the labelled rows, in order of class */
    const size_t *sizes;     /* n_classes by n_labellings */
} rn_grouped_rows;

rn_grouped_rows rn_group_rows(const rn_context *context, const rn_labellings *labels,
                              size_t n_rows);

/* The second of two classes mirrors the first. */
static inline size_t rn_distinct_classes(const size_t n_classes)
{
    return n_classes == 2 ? 1 : n_classes;
}

typedef struct {
    double *statistic; /* n_columns by n_classes: 2 AUC - 1 of each class against the rest */
    double *p_value;   /* the same shape, against the permutations of all columns together */
    double *ties;      /* n_columns, as in rn_ranked_block */
} rn_rank_screen;

void rn_screen_by_rank(const rn_context *context, const rn_submatrix *x,
                       const rn_labellings *labels, const rn_rank_screen *out);

/* The classes take turns to name their best column not yet named.
 * ranking  n_ranked by n_classes: each class's best among n_columns columns, best first
 * Fills n_wanted <= n_ranked columns, and the class that named each; all from 0. */
void rn_take_turns(const rn_context *context, const int *ranking, size_t n_ranked, size_t n_columns,
                   size_t n_classes, size_t n_wanted, int *column, int *named_by);

#endif
