#ifndef RN_SEARCH_SEARCH_CONDITIONING_H
#define RN_SEARCH_SEARCH_CONDITIONING_H

#include "search/search_folds.h"

/* Whether a group takes nearly all of a marker's scatter with it, as a lone outlier does. Single
 * precision cannot find what is left. */
static inline bool rn_is_collapsed(const double fold_scatter, const double total)
{
    return fold_scatter < total / 32;
}

/* How far from singular a fold's covariances are, over all classes and all panels with no marker
 * that has collapsed in it. */
typedef struct {
    /* A lower bound on the eigenvalues, with each marker scaled by the larger of its variance and
     * its scatter before the group leaves: rounding errors are in proportion to that. */
    double eigenvalue;
    /* Any pivot lies between these, with each marker multiplied by its `scale`. */
    double smallest_pivot, largest_pivot;
} rn_conditioning;

/* One for each group. Also fills `scale` with the inverse of each marker's pooled deviation. */
const rn_conditioning *rn_find_conditioning(const rn_folds *folds, double *scale,
                                            const rn_context *context);

#endif
