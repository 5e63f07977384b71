#ifndef RN_COMMON_BASIS_H
#define RN_COMMON_BASIS_H

#include <stddef.h>

#include "common/simd/isa.h"

/* Orthonormal columns, in the caller's memory. */
typedef struct {
    rn_isa isa;
    double *columns;
    size_t n_rows, rank;
} rn_basis;

/* Takes the basis out of `v`, and gives its product with the last column. */
double rn_remove_basis(const rn_basis *basis, double *v);

/* The caller has written a term after the last column. It becomes one more, and its length beyond
 * the others is returned; or 0, if that is under a ten-millionth of its own. */
double rn_extend_basis(rn_basis *basis);

#endif
