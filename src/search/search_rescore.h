#ifndef RN_SEARCH_SEARCH_RESCORE_H
#define RN_SEARCH_SEARCH_RESCORE_H

#include "search/search_folds.h"

/* One thread's memory for scoring single panels of the shrunk model exactly. */
typedef struct rn_rescorer rn_rescorer;

rn_rescorer *rn_new_rescorer(const rn_folds *folds, const rn_context *context);

/* Scores a panel and offers it to the top panels. Any folds of the same problem will do. */
void rn_rescore(rn_rescorer *rescorer, const rn_folds *folds, const int *markers, size_t size,
                rn_top_panels *top_panels);

#endif
