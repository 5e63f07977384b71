#ifndef RN_NETWORK_SIMD_REGULATOR_SETS_H
#define RN_NETWORK_SIMD_REGULATOR_SETS_H

#include <stddef.h>

#include "common/simd/isa.h"

enum { RN_SHORTLIST = 12, RN_REGULATOR_SETS = 1 << RN_SHORTLIST };

/* RN_MOST_DOUBLES targets, one in each lane. */
typedef struct {
    /* The upper triangle of a positive definite correlation matrix: the shortlist, then the target.
     */
    double correlations[RN_SHORTLIST + 1][RN_SHORTLIST + 1][RN_MOST_DOUBLES];
    double log_prior_odds[RN_SHORTLIST][RN_MOST_DOUBLES];
    double log_bayes_factors[RN_SHORTLIST][RN_MOST_DOUBLES]; /* the result */
} rn_target_block;

/* One thread's working memory. */
typedef struct {
    double covariances[RN_SHORTLIST][RN_SHORTLIST + 1][RN_SHORTLIST + 1][RN_MOST_DOUBLES];
    double weights[RN_REGULATOR_SETS][RN_MOST_DOUBLES];        /* bit a of a set is candidate a */
    double log_priors[RN_REGULATOR_SETS / 2][RN_MOST_DOUBLES]; /* without the last candidate */
} rn_set_workspace;

/* Regresses each target on every subset of its shortlist. Under
 * Zellner's g-prior, a set of k that leaves the share u of the variance has the likelihood
 * (1 + g)^((df - k) / 2) * (1 + g u)^(-df / 2). A candidate's Bayes factor is its posterior odds
 * over all sets, divided by its prior odds. Keep df * log(1 + g) below 1000, against underflow. */
RN_DECLARE_KERNEL(void, rn_weigh_regulator_sets, rn_target_block *block, double df, double g,
                  rn_set_workspace *workspace);

#endif
