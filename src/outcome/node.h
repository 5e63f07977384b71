#ifndef RN_OUTCOME_NODE_H
#define RN_OUTCOME_NODE_H

#include "common/context.h"
#include "common/submatrix.h"

/* A number or a time is one more node in the markers' network. */

/* The correlation of each column's mid-ranks with each of the `nodes`, times the node's length.
 * nodes  n_rows by n_nodes, each summing to zero
 * out    n_columns by n_nodes; zero for a constant column */
void rn_rank_correlations(const rn_context *context, const rn_submatrix *x, const double *nodes,
                          size_t n_nodes, double *out);

typedef struct {
    double *scaling;   /* RN_SCALING_LENGTH by n_columns */
    double *mean, *sd; /* of each column's activations; sd is zero if they are constant */
    double *standard;  /* n_rows by n_columns: the activations, with mean 0 and mean square 1 */
} rn_standard_markers;

/* `x` has at least two rows, and no NaN. */
void rn_standardise_markers(const rn_context *context, const rn_submatrix *x,
                            const rn_standard_markers *out);

typedef struct {
    const double *among;       /* n_markers by n_markers: their correlations */
    const double *with_node;   /* each one's with the node */
    double ridge;              /* above zero; added to the diagonal of `among` */
    size_t n_markers, n_first; /* the first n_first are taken first, whatever they add */
} rn_node_moments;

/* Takes n_wanted <= n_markers markers, each the one that explains most of what is left of the
 * node. Fills their numbers, from 0, and the share that each explains. Ties go to the first. */
void rn_forward_to_node(const rn_context *context, const rn_node_moments *moments, size_t n_wanted,
                        int *taken, double *gain);

#endif
