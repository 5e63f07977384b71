#ifndef RN_FFI_SEARCH_H
#define RN_FFI_SEARCH_H

#include "ffi.h"
#include "search/search.h"

/* The body of every search entry point: `job` comes from search_job() in R, and `shard` from
 * search_shard(). */
SEXP rn_search_with(const rn_search_kernel *kernel, SEXP job, SEXP shard, SEXP engine);

#endif
