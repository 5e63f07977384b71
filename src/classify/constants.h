#ifndef RN_CLASSIFY_CONSTANTS_H
#define RN_CLASSIFY_CONSTANTS_H

/* The constants of the adaptive classifier, and of the overlap by which markers are chosen. */

/* Tuned: bench/results/constants.csv has each at a lower and a higher value ---- */

/* Two classes at squared distance d overlap by 1 / (RN_OVERLAP_OFFSET + d), Chebyshev's bound. */
#define RN_OVERLAP_OFFSET 4.0
/* The most that a panel's size takes off that distance, which keeps the overlap finite. */
#define RN_MOST_SIZE_COST 3.0
/* The share of a marker's spread between classes that joins its ridge. */
#define RN_BETWEEN_RIDGE 0.4
/* The share of each pooled covariance that is replaced by the leading factor's. */
#define RN_FACTOR_SHARE 0.5

/* For their wiring, classes keep nearly their own covariance. */
#define RN_WIRING_POOLED_WEIGHT 5.0
#define RN_WIRING_RIDGE 0.05
/* Of the covariances' distance, only this share of what exceeds this multiple of chance counts. */
#define RN_WIRING_WEIGHT 0.3
#define RN_WIRING_CHANCE 1.4
/* The share that counts of the distance of a pair or spread that a screen found significant. */
#define RN_SIGNIFICANT_WEIGHT 0.5

/* The fit pools the classes with the weight of this many samples, over 1 plus the second constant
 * times the wiring share. */
#define RN_POOLED_WEIGHT 40.0
#define RN_POOLING_RELIEF 20.0
/* The fit's ridge, for each square root of the number of markers. */
#define RN_RIDGE_PER_ROOT 0.2

#endif
