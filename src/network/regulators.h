#ifndef RN_NETWORK_REGULATORS_H
#define RN_NETWORK_REGULATORS_H

#include "common/context.h"
#include "network/simd/regulator_sets.h"

typedef struct {
    /* n_samples by n_genes, with columns of length 1 or 0. If `are_correlations`, row i holds
     * instead the correlations of gene i, and there is a row for every shortlisted gene. */
    const double *scores;
    bool are_correlations;
    size_t n_samples, n_genes, n_regulators;
    const int *shortlists;  /* RN_SHORTLIST genes for each target; -1 for an empty slot */
    const double *log_odds; /* for each slot, what other evidence adds to its prior */
    double df, g;           /* as in rn_weigh_regulator_sets() */
    size_t rounds;
} rn_regulator_model;

/* For each slot of the shortlists, the probability that the gene regulates the target.
 * This is belief propagation between three things: each target's regressions on its shortlist;
 * the rule that two genes do not regulate each other; and each regulator's number of targets,
 * which sets its prior odds of having one more. */
void rn_regulator_probabilities(const rn_context *context, const rn_regulator_model *model,
                                double *probabilities);

#endif
