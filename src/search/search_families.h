#ifndef RN_SEARCH_SEARCH_FAMILIES_H
#define RN_SEARCH_SEARCH_FAMILIES_H

#include "search/simd/search_sweep.h"

/* Memory for any task of the problem. */
rn_sweep *rn_new_sweep(const rn_search_problem *problem, const rn_context *context);

/* Lists the task's panels of two or more markers, all live and with no loss yet. */
void rn_list_families(const rn_search_problem *problem, const rn_filter *filter, rn_isa isa,
                      const rn_search_task *task, rn_sweep *sweep);

#endif
