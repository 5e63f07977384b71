#ifndef RN_SEARCH_SEARCH_SHRUNK_H
#define RN_SEARCH_SEARCH_SHRUNK_H

#include "search/search.h"

/* Ranks panels of the shrunk model by their class-balanced leave-one-out Brier score. */
extern const rn_search_kernel rn_shrunk_search;

#endif
