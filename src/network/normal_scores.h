#ifndef RN_NETWORK_NORMAL_SCORES_H
#define RN_NETWORK_NORMAL_SCORES_H

#include "common/ranks.h"

/* Where values are missing, a pair is correlated over the samples that have both. It takes no part
 * in a class with fewer of them than this, or where they hold less than this share of either
 * marker's sum of squares, which would be mostly rounding error. */
enum { RN_MIN_SHARED = 5 };
#define RN_MIN_SHARED_SPREAD 1e-3

/* One class of samples, and the scores that its ranks stand for. */
typedef struct {
    size_t size;
    const double *cumulative; /* size + 1 running sums of the scores, from 0 to 0 */
    double untied_squares;    /* the sum of squared scores where nothing is tied */
    int *members;             /* set by rn_assign_classes() */
} rn_class;

/* Ranked markers, and the classes into which their samples fall. */
typedef struct {
    const int
        *ranks; /* n_samples by n_markers, from 1 to n_samples; equal for ties, 0 if missing */
    size_t n_samples, n_markers, n_classes;
    bool has_gaps;
    rn_class *classes;
} rn_ranked;

/* `cumulative` holds each class's running sums, one class after another. */
rn_class *rn_new_classes(const rn_context *context, size_t n_classes, const int *sizes,
                         const double *cumulative);

/* `labels` holds each sample's class, from 0. Returns false if they do not give the classes'
 * sizes. */
bool rn_assign_classes(const rn_ranked *ranked, const int *labels);

typedef struct {
    double squares; /* the sum of the squared scores */
    /* The weight of a pair's Fisher-transformed correlation is the product of this for its two
     * markers: size - 3, times the share of each marker's spread that its ties leave. */
    double weight;
} rn_scored_marker;

/* Writes the normal scores of one marker among a class's members. Tied values share the mean of
 * their scores, so a constant marker scores zero. So does a missing value, and the others then
 * spread over the whole range of scores.
 * `counts` has room for n_samples + 1 values, and is left with the number of measured members up to
 * each rank. Any thread may call it. */
rn_scored_marker rn_class_scores(const rn_ranked *ranked, const rn_class *group, size_t marker,
                                 int *counts, double *scores);

/* What rn_class_scores() returns for a marker with no tie and no gap. */
rn_scored_marker rn_untied_marker(const rn_class *group);

/* All scores, n_samples by n_markers, in the samples' own order. A missing value's is NaN.
 * Values that tie for the lowest in their class, such as zeros, get one score in all classes, so
 * that they still tie when the classes are shuffled. */
void rn_normal_scores(const rn_context *context, const rn_ranked *ranked, double *scores);

/* For each pair and class (n_pairs by n_classes): the correlation of the scores, which is zero
 * for a constant marker, the weight that it has in the test, and z = atanh(damping * correlation).
 */
void rn_class_correlations(const rn_context *context, const rn_ranked *ranked, size_t n_pairs,
                           const int *first, const int *second, double damping, double *correlation,
                           double *weight, double *z);

#endif
