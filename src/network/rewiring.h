#ifndef RN_NETWORK_REWIRING_H
#define RN_NETWORK_REWIRING_H

#include "network/best_pairs.h"
#include "network/normal_scores.h"

/* Goes through pairs of markers tile by tile, and measures how far their correlation differs
 * between classes (see network/simd/rewiring.h). Its results are the same on every engine. */
typedef struct rn_rewiring_scan rn_rewiring_scan;

/* A scan of the pairs (a, b) with begin <= a < end and a < b. Correlations are multiplied by
 * `damping`, which is below 1, before Fisher's transformation. */
rn_rewiring_scan *rn_new_rewiring_scan(const rn_context *context, const rn_ranked *ranked,
                                       size_t begin, size_t end, double damping);

/* Each array has a column for each labelling. counts[b] is the number of pairs with
 * floor(statistic * bins_per_unit) = b, and the last bin has no upper limit. `evidence` and
 * `strength` are the sums over each marker's pairs that rn_add_evidence() describes. */
typedef struct {
    double bins_per_unit;
    size_t n_bins;
    double *counts, *evidence, *strength;
} rn_histograms;

/* `labels` is n_samples by n_labellings, and rn_assign_classes() must accept each column. The
 * scan's classes may be left assigned by any of them. */
void rn_count_rewired_pairs(const rn_rewiring_scan *scan, const int *labels, size_t n_labellings,
                            const rn_histograms *out);

/* Each function below scores the markers in the classes as they are assigned when it is called. */

/* Offers every pair to the threads' lists of the best. */
void rn_keep_rewired_pairs(rn_rewiring_scan *scan, rn_best_pairs *best);

/* For each marker, the number of its pairs whose statistic is at least `least`. */
void rn_count_rewired_partners(rn_rewiring_scan *scan, double least, int *counts);

/* Each marker's highest statistic, and the first partner that gives it; 0 and -1 if none is above
 * zero. */
void rn_find_rewired_partners(rn_rewiring_scan *scan, double *statistic, int *partner);

#endif
