#ifndef RN_FFI_PAIRS_H
#define RN_FFI_PAIRS_H

#include "ffi.h"
#include "network/best_pairs.h"

/* An unprotected list(first, second, score, value), with 1-based indices, for best_pairs() in R. */
SEXP rn_pairs_to_list(const rn_best_pairs *best);

#endif
