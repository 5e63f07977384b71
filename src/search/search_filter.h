#ifndef RN_SEARCH_SEARCH_FILTER_H
#define RN_SEARCH_SEARCH_FILTER_H

#include "search/search_folds.h"

/* The folds in single precision, for a lower bound on each panel's score. The margin for rounding
 * is built into these tables: a sample's own class gets a little too little energy and the others
 * a little too much, so the sweep pays nothing for it.
 *
 * Samples fill vectors of `width` lanes, hardest first; one vector of samples is a block. Markers
 * are scaled to unit pooled variance, energies are in bits, and a covariance is held times its
 * degrees of freedom, so that off the diagonal it is
 *   class scatter + pooling * total scatter - sum over cells of cell weight * downdate products,
 * where a cell is the samples that the lane's group has in one class.
 *
 * Where single precision will not do, a marker's variance is NaN. That spreads to the lane's loss
 * for every panel with the marker, and a loss of NaN counts as none. */
typedef struct {
    size_t n_markers, n_classes, n_blocks, width;
    size_t n_cells, cell_size; /* the most that any group needs; unused places hold zeros */

    /* A block is the vectors below. Its head: RN_LANE_FIELDS, then for each class RN_CLASS_FIELDS
     * and n_cells weights. Then each marker: RN_MARKER_FIELDS for each class, and the downdates. */
    float *blocks;
    size_t head_vectors, marker_vectors, block_vectors;

    /* Scaled deviations, one sample after another by class, each padded to row_length. */
    double *deviations;
    size_t row_length;
    const size_t *class_size;

    /* A panel whose bound exceeds score * slope + intercept is certain to score worse. */
    double slope, intercept;
} rn_filter;

enum { RN_LANE_POOLING, RN_LANE_WEIGHT, RN_LANE_LABEL, RN_LANE_MARGIN, RN_LANE_FIELDS };
enum { RN_CLASS_GAIN, RN_CLASS_ENERGY, RN_CLASS_FIELDS };
enum { RN_MARKER_VARIANCE, RN_MARKER_RESIDUAL, RN_MARKER_FIELDS };

/* Markers are handled in words, one bit each. */
enum { RN_WORD = 64 };

/* Densities are at least 2^-RN_ENERGY_RANGE of the likeliest class's. */
enum { RN_ENERGY_RANGE = 100 };

/* NULL where the filter would cost more than it saves. */
const rn_filter *rn_new_filter(const rn_folds *folds, const rn_context *context);

#endif
