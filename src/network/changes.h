#ifndef RN_NETWORK_CHANGES_H
#define RN_NETWORK_CHANGES_H

#include <stddef.h>

/* Some pairs of genes in each condition, n_pairs by n_conditions. */
typedef struct {
    const double *z, *weight; /* Fisher's transform, and its inverse variance */
    size_t n_pairs, n_conditions;
} rn_profile;

typedef enum { RN_LOST, RN_GAINED, RN_WEAKER, RN_STRONGER, RN_FLIPPED, RN_UNCHANGED } rn_change;

typedef struct {
    size_t from, to;
} rn_contrast;

/* How far a pair differs between two conditions, in squared standard errors. */
double rn_squared_gap(const rn_profile *profile, size_t pair, rn_contrast two);

/* The first two conditions between which that is greatest. There must be at least two. */
rn_contrast rn_widest_contrast(const rn_profile *profile, size_t pair);

/* A pair is an edge where it is stronger. It is one in the other condition too if `is_edge`
 * (n_pairs by n_conditions) says so, or if it keeps the `lasting_share` of its correlation. */
rn_change rn_kind_of_change(const rn_profile *profile, const int *is_edge, double lasting_share,
                            size_t pair, rn_contrast two);

#endif
