#ifndef RN_CLASSIFY_POOL_H
#define RN_CLASSIFY_POOL_H

#include "classify/screen.h"

/* The best markers for each of several labellings of the same rows, from one ranking. A labelling
 * holds a row out by giving it the class n_classes. Ranks use no label, so a labelling learns
 * nothing of the classes of the rows that it holds out. */

/* Each array has a column for each labelling, best first. Counts are at most the number of columns,
 * and columns are from 0. */
typedef struct {
    size_t n_by_level, n_by_spread;
    /* The classes take turns to name the column whose mean rank is furthest from the others'. */
    int *by_level;
    /* By Mood's chi-square, on n_classes - 1 degrees of freedom. It is taken as zero unless twice
     * that of the levels, since a shift alone moves a class to the extreme ranks. */
    int *by_spread;
    double *chi_square;
    int *ranks; /* NULL, or room for rn_whole_ranks(), which come almost free */
} rn_marker_pools;

/* Ties go to the earlier column. */
void rn_pool_markers(const rn_context *context, const rn_submatrix *x, const rn_labellings *labels,
                     const rn_marker_pools *out);

#endif
