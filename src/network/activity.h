#ifndef RN_NETWORK_ACTIVITY_H
#define RN_NETWORK_ACTIVITY_H

#include "common/context.h"

/* A column-major matrix, dense or compressed. NaN is a missing value. */
typedef struct {
    const double *values;
    const int *rows;   /* of each value, from 0; NULL if dense */
    const int *starts; /* n_columns + 1 offsets into `values`; NULL if dense */
    size_t n_rows, n_columns;
} rn_columns;

/* Each column's mean and standard deviation (divisor n) over its measured values, and its number
 * of zeros. A column that is constant or empty gets a spread of exactly 0. */
void rn_column_levels(const rn_context *context, const rn_columns *x, double *centre,
                      double *spread, double *n_zeros);

/* A gene's score is (value - centre) * scale. A gene whose scale is 0 takes no part. */
typedef struct {
    const double *centre, *scale;
    const double *covariate; /* fitted beside each regulon, unless it is constant */
} rn_gene_scale;

/* For each sample and regulon (samples by regulons): the t statistic of the regulon's weights in
 * the regression of the sample's measured scores on them, a constant and the covariate. NaN where
 * the weights are not identified. `regulons` is compressed, genes by regulons, and lists each
 * target once. The result does not depend on the threads. */
void rn_regulator_activity(const rn_context *context, const rn_columns *x,
                           const rn_gene_scale *genes, const rn_columns *regulons,
                           double *activity);

#endif
