#ifndef RN_NETWORK_CHANGES_H
#define RN_NETWORK_CHANGES_H

#include "common/context.h"

/* Some pairs of genes in each condition, n_pairs by n_conditions. */
typedef struct {
    const double *z, *weight; /* Fisher's transform, and its inverse variance */
    size_t n_pairs, n_conditions;
} rn_profile;

typedef enum { RN_LOST, RN_GAINED, RN_WEAKER, RN_STRONGER, RN_FLIPPED, RN_UNCHANGED } rn_change;

/* For each pair: the first two conditions that lie most standard errors apart, the rn_change
 * between them (all three from 1), and that gap. */
typedef struct {
    int *from, *to, *kind;
    double *gap;
} rn_changes;

/* There must be at least two conditions. A pair is an edge where it is stronger. It is one in the
 * other condition too if `is_edge` (n_pairs by n_conditions) says so, or if it keeps the
 * `lasting_share` of its correlation. */
void rn_describe_changes(const rn_context *context, const rn_profile *profile, const int *is_edge,
                         double lasting_share, const rn_changes *out);

#endif
