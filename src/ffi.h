#ifndef RN_FFI_H
#define RN_FFI_H

/* What every entry point shares. R has already checked the arguments for the user; the checks
 * here protect memory, and raise a plain R error. */

#include <R.h>
#include <Rinternals.h>

#include "common/context.h"
#include "common/submatrix.h"

/* Notes the processor and the process that loaded the package. */
void rn_note_host(void);

/* `engine` is what engine() returns in R. */
rn_context rn_context_from(SEXP engine);

typedef struct {
    const double *values; /* column-major */
    size_t n_rows, n_columns;
} rn_matrix_argument;

rn_matrix_argument rn_matrix_from(SEXP x, const char *name);
const double *rn_doubles_from(SEXP x, size_t length, const char *name);
double rn_number_from(SEXP x, const char *name);
/* A whole number from 0 to 2^53, given as an integer or a double. */
size_t rn_count_from(SEXP x, const char *name);
bool rn_flag_from(SEXP x, const char *name);
/* `length` integers (or factor codes) from 1 to `limit`, copied and made 0-based. */
const int *rn_indices_from(SEXP x, size_t length, size_t limit, const char *name);
/* Makes 0-based indices R's. */
void rn_count_from_one(int *indices, size_t length);
/* Some `rows` of a matrix, and some `columns`; or all, with NULL indices, if `columns` is NULL. */
rn_submatrix rn_submatrix_from(SEXP values, SEXP rows, SEXP columns);

/* Allocates element `index` of a protected list, such as one from Rf_mkNamed(). */
double *rn_new_doubles_in(SEXP list, R_xlen_t index, size_t length);
int *rn_new_integers_in(SEXP list, R_xlen_t index, size_t length);
double *rn_new_matrix_in(SEXP list, R_xlen_t index, size_t n_rows, size_t n_columns);

#endif
