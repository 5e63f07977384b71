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

/* A sparse design: each cell has `per_cell` weights, each on one of the `n_terms`. */
typedef struct {
    const int *terms;      /* per_cell by n_cells, from 0 */
    const double *weights; /* likewise */
    size_t per_cell, n_terms;
} rn_cell_terms;

/* For each term and gene (n_terms by n_genes): the sum over the stored values of their weight
 * times their `power`. */
void rn_cell_sums(const rn_context *context, const rn_cells *x, const rn_cell_terms *terms,
                  size_t power, double *out);

/* Adds to `out` the products of the first `n_first` <= RN_MOST_FIRST_GENES genes with all the
 * genes, column-major, to single precision. */
enum { RN_MOST_FIRST_GENES = 65000 };
void rn_add_cell_products(const rn_context *context, const rn_cells *x, size_t n_first,
                          double *out);

/* out = V X'X in single precision, where both are RN_COMPONENTS by n_genes. */
void rn_cell_power(const rn_context *context, const rn_cells *x, const double *v, double *out);

#endif
