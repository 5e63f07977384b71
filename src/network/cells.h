#ifndef RN_NETWORK_CELLS_H
#define RN_NETWORK_CELLS_H

#include "common/context.h"
#include "network/simd/columns.h"

/* Some genes of a cells-by-genes matrix X in compressed sparse columns, each with rising rows.
 * Time grows with the values that are not zero, and no result depends on the threads. */
typedef struct {
    const int *starts, *rows;
    const double *values;
    const int *columns; /* the genes' columns */
    size_t n_cells, n_genes;
} rn_cells;

/* For each gene (n_basis + 2 values): its inner products with the columns of `basis`, which is
 * n_cells by n_basis; and the sums of its second and of its fourth powers. */
void rn_cell_sums(const rn_context *context, const rn_cells *x, const double *basis, size_t n_basis,
                  double *out);

/* A gene's level is its column of X, less the basis times its row of `fitted` (n_genes by
 * n_basis), times its `scale`. */
typedef struct {
    const double *fitted, *scale;
    size_t n_basis;
} rn_cell_levels;

/* The products of the first `n_first` <= RN_MOST_FIRST_GENES genes' levels with all the genes',
 * column-major, to single precision. */
enum { RN_MOST_FIRST_GENES = 65000 };
void rn_cell_correlations(const rn_context *context, const rn_cells *x,
                          const rn_cell_levels *levels, size_t n_first, double *out);

/* out = V X'X in single precision, where both are RN_COMPONENTS by n_genes. */
void rn_cell_power(const rn_context *context, const rn_cells *x, const double *v, double *out);

#endif
