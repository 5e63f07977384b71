#ifndef RN_OUTCOME_NODE_H
#define RN_OUTCOME_NODE_H

#include "common/context.h"
#include "common/submatrix.h"

/* A number or a time is one more node in the markers' network. */

/* For each of the `nodes`, the n_wanted <= n_columns columns whose mid-ranks correlate most with
 * it, either way. nodes  n_rows by n_nodes, each summing to zero best   n_wanted by n_nodes, from
 * 0; the earlier on a tie */
void rn_pool_for_nodes(const rn_context *context, const rn_submatrix *x, const double *nodes,
                       size_t n_nodes, size_t n_wanted, int *best);

typedef struct {
    double *scaling;   /* RN_SCALING_LENGTH by n_columns */
    double *mean, *sd; /* of each column's activations; sd is zero if they are constant */
    double *standard;  /* n_rows by n_columns: the activations, with mean 0 and mean square 1 */
} rn_standard_markers;

/* `x` has at least two rows, and no NaN. */
void rn_standardise_markers(const rn_context *context, const rn_submatrix *x,
                            const rn_standard_markers *out);

typedef struct {
    const double *standard;  /* as rn_standardise_markers() gives it */
    const double *with_node; /* each marker's correlation with the node */
    double ridge;            /* above zero; added to each marker's variance */
    size_t n_samples, n_markers;
    size_t n_first; /* so many are taken first, whatever they add */
} rn_node_moments;

/* Takes n_wanted <= n_markers markers, each the one that explains most of what is left of the
 * node. Fills their numbers, from 0. Ties go to the first. */
void rn_forward_to_node(const rn_context *context, const rn_node_moments *moments, size_t n_wanted,
                        int *taken);

#endif
