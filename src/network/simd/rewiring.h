#ifndef RN_NETWORK_SIMD_REWIRING_H
#define RN_NETWORK_SIMD_REWIRING_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "common/simd/products.h"

/* A tile pairs RN_PANEL markers, its rows, with up to RN_TILE_WIDTH others, its columns. */
enum { RN_TILE_WIDTH = 64, RN_TILE_CELLS = RN_PANEL * RN_TILE_WIDTH };

/* The correlations of a tile's pairs in each class, and their weights. */
typedef struct {
    size_t n_classes;
    size_t width;        /* columns in use, a multiple of RN_PANEL */
    float *correlations; /* n_classes tiles, all strictly between -1 and 1 */
    /* A pair's weight is the product of its row's and its column's, and of its share if there are
     * shares (n_classes tiles, or NULL). A class's weights start every `stride`. */
    const float *row_weights, *column_weights;
    float *shares;
    size_t stride;
} rn_class_tiles;

/* Sums over the samples in which both markers of a pair were measured, each as a tile. */
enum { RN_ROW_SUM, RN_COLUMN_SUM, RN_ROW_SQUARES, RN_COLUMN_SQUARES, RN_N_SHARED, RN_N_SUMS };

/* The gaps of one class. A gap's score is zero. */
typedef struct {
    size_t n_samples;
    float *measured;                /* 1 or 0, packed as the scores are */
    uint32_t *rows, *n_gaps;        /* each marker's gaps, n_samples apart, and their number */
    float *sums, *squares, *counts; /* each marker's, over all its values */
} rn_class_gaps;

/* Fills the RN_N_SUMS tiles whose rows start at marker `first` and columns at `second`. Each sum is
 * a marker's own, less its terms at the other's gaps, so the work grows only with the gaps. */
RN_DECLARE_KERNEL(void, rn_shared_sums, const float *scores, const rn_class_gaps *gaps,
                  size_t first, size_t second, size_t width, float *sums);

/* Turns class g's sums of products into correlations over the shared samples, times `damping`, and
 * sets its shares to what is left of the class's `size` - 3. See rn_class_correlations(). */
RN_DECLARE_KERNEL(void, rn_shared_correlations, const rn_class_tiles *tiles, size_t g,
                  const float *sums, float size, float damping);

/* Whether the highest and lowest correlation of some pair lie at least atanh(`least`) apart on
 * Fisher's scale. Far cheaper than the statistic. */
RN_DECLARE_KERNEL(bool, rn_any_far_apart, const rn_class_tiles *tiles, float least);

/* The statistic of each pair: the square root of sum_g w_g (z_g - z)^2, where z_g is atanh of
 * class g's correlation and z is their weighted mean. Its `strength` is the square of the weighted
 * mean of its squared correlations. */
RN_DECLARE_KERNEL(void, rn_rewiring_statistics, const rn_class_tiles *tiles, float *statistics,
                  float *strengths);

/* What is summed over a marker's pairs: the strength times the squared statistic, which counts for
 * at most RN_MOST_EVIDENCE so that the sums fit in whole numbers, and the strength. */
enum { RN_EVIDENCE, RN_STRENGTH, RN_N_TOTALS, RN_MOST_EVIDENCE = 1000 };

/* Adds both for a tile's first `width` columns to the RN_N_TOTALS tiles of `totals`, and gives each
 * column's sums, as RN_N_TOTALS rows. */
RN_DECLARE_KERNEL(void, rn_add_evidence, const float *statistics, const float *strengths,
                  size_t width, float *totals, float *column_sums);

/* Bit j of reached[i] is set where the tile's cell (i, j) is at least the lower of row_floors[i]
 * and column_floors[j]. */
RN_DECLARE_KERNEL(void, rn_cells_reaching, const float *statistics, const float *row_floors,
                  const float *column_floors, uint64_t *reached);

/* bins[cell] is statistics[cell] * per_unit, rounded down and at most `last`. */
RN_DECLARE_KERNEL(void, rn_bin_cells, const float *statistics, float per_unit, float last,
                  int32_t *bins);

#endif
