#ifndef RN_CLASSIFY_POOL_H
#define RN_CLASSIFY_POOL_H

#include "classify/screen.h"

/* The best markers for each of several labellings of the same rows, from one ranking. A labelling
 * holds a row out by giving it the class n_classes. Ranks use no label, so a labelling learns
 * nothing of the classes of the rows that it holds out. */

typedef struct {
    size_t n_wanted;    /* at most the number of columns */
    int *columns;       /* n_wanted by n_labellings, best first and from 0 */
    double *chi_square; /* the same shape */
} rn_best_columns;

/* by_level   the classes take turns to name the column whose mean rank is furthest from the other
 *            classes'. Each chi-square, of that class against the rest, has one degree of freedom
 * by_spread  by Mood's statistic, on n_classes - 1 degrees of freedom. It is zero unless twice
 *            that of the levels, since a shift alone moves a class to the extreme ranks
 * Ties go to the earlier column. */
void rn_pool_markers(const rn_context *context, const rn_submatrix *x, const rn_labellings *labels,
                     const rn_best_columns *by_level, const rn_best_columns *by_spread);

#endif
