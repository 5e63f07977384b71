#ifndef RN_SEARCH_TOP_PANELS_H
#define RN_SEARCH_TOP_PANELS_H

#include "search/search.h"

/* The driver's side of the top panels; kernels need only search/search.h. */

rn_top_panels *rn_new_top_panels(const rn_search_problem *problem, const double *bounds,
                                 const rn_context *context);

/* Offers that follow belong to this task and beta. */
void rn_top_panels_begin_sweep(rn_top_panels *top_panels, const rn_search_task *task, size_t beta);
/* Call it after the task's last beta. */
void rn_top_panels_end_task(rn_top_panels *top_panels);

/* Moves a thread's panels to those that all threads share, and takes up their bounds. */
void rn_top_panels_hand_over(rn_top_panels *top_panels, rn_top_panels *shared);

/* The ranking points into `top_panels`, which takes no more offers of this size. */
rn_ranking rn_top_panels_rank(rn_top_panels *top_panels, size_t size);

#endif
