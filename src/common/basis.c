#include "common/basis.h"

#include <math.h>

#include "common/simd/rounding.h"
#include "common/simd/sums.h"

double rn_remove_basis(const rn_basis *const basis, double *const v)
{
    const size_t n = basis->n_rows;
    double product = 0;
    for (size_t k = 0; k < basis->rank; k++) {
        const double *const column = basis->columns + k * n;
        product = RN_PICK(basis->isa, rn_dot)(column, v, n);
        RN_PICK(basis->isa, rn_add_multiple)(v, -product, column, n);
    }
    return product;
}

double rn_extend_basis(rn_basis *const basis)
{
    const size_t n = basis->n_rows;
    double *const v = basis->columns + basis->rank * n;
    const double before = RN_PICK(basis->isa, rn_dot)(v, v, n);
    rn_remove_basis(basis, v);
    double squares = RN_PICK(basis->isa, rn_dot)(v, v, n);
    /* Where little is left, much of it is rounding error along the other columns. */
    if (squares < 1e-2 * before) {
        rn_remove_basis(basis, v);
        squares = RN_PICK(basis->isa, rn_dot)(v, v, n);
    }
    if (!(squares > 1e-14 * before))
        return 0;
    const double length = sqrt(squares);
    for (size_t i = 0; i < n; i++)
        v[i] /= length;
    basis->rank++;
    return length;
}
