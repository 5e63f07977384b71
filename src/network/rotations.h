#ifndef RN_NETWORK_ROTATIONS_H
#define RN_NETWORK_ROTATIONS_H

#include "common/context.h"

/* A test in which subjects are the unit. Each pair of genes has a vector of `depth` contrasts
 * between subjects, no longer than 1. A labelling is `rank` orthonormal directions among them, and
 * a pair's share is the squared length of its vector along those. */
typedef struct {
    const double *contrasts;   /* depth by n_pairs */
    const double *strength;    /* the weight of each pair in its genes' evidence */
    const int *first, *second; /* each pair's genes, from 0 */
    const double *directions;  /* rank * n_labellings by depth; a labelling's rows are adjacent */
    size_t depth, rank, n_pairs, n_labellings, n_genes, n_bins;
} rn_rotation_test;

/* Adds to `counts` (n_bins by n_labellings) the pairs whose root share lies in each equal bin of
 * 0 to 1, and to `evidence` (n_labellings by n_genes) each gene's sum of strength times share.
 * Writes each pair's share under the first labelling to `shares`. No result depends on the
 * threads. */
void rn_count_rotated(const rn_context *context, const rn_rotation_test *test, double *counts,
                      double *evidence, double *shares);

#endif
