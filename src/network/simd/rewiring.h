#ifndef RN_NETWORK_SIMD_REWIRING_H
#define RN_NETWORK_SIMD_REWIRING_H

#include <stddef.h>
#include <stdint.h>

#include "common/simd/products.h"

/* A tile pairs RN_PANEL markers, its rows, with up to RN_TILE_WIDTH others, its columns. */
enum { RN_TILE_WIDTH = 64, RN_TILE_CELLS = RN_PANEL * RN_TILE_WIDTH };

/* The statistic of each pair in a tile: the square root of sum_g w_g (z_g - z)^2, where z_g is
 * atanh of class g's correlation and z is their weighted mean.
 * correlations  n_classes tiles, all strictly between -1 and 1
 * row_weights, column_weights  w_g is their product; a class's weights start every `stride` */
RN_DECLARE_KERNEL(void, rn_rewiring_statistics, const float *correlations, size_t n_classes,
                  const float *row_weights, const float *column_weights, size_t stride,
                  float *statistics);

/* Bit j of reached[i] is set where the tile's cell (i, j) is at least the lower of row_floors[i]
 * and column_floors[j]. */
RN_DECLARE_KERNEL(void, rn_cells_reaching, const float *statistics, const float *row_floors,
                  const float *column_floors, uint64_t *reached);

/* bins[cell] is statistics[cell] * per_unit, rounded down and at most `last`. */
RN_DECLARE_KERNEL(void, rn_bin_cells, const float *statistics, float per_unit, float last,
                  int32_t *bins);

#endif
