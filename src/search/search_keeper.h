#ifndef RN_SEARCH_SEARCH_KEEPER_H
#define RN_SEARCH_SEARCH_KEEPER_H

#include "search/search.h"

/* The driver's side of a keeper; kernels need only search/search.h. */

rn_keeper *rn_new_keeper(const rn_search_problem *problem, const double *bounds,
                         const rn_context *context);

/* Offers that follow belong to this task and beta. */
void rn_keeper_begin_sweep(rn_keeper *keeper, const rn_search_task *task, size_t beta);
/* Call it after the task's last beta. */
void rn_keeper_end_task(rn_keeper *keeper);

/* Moves a thread's panels to the keeper that all threads share, and takes up that one's bounds. */
void rn_keeper_hand_over(rn_keeper *keeper, rn_keeper *shared);

/* The ranking points into the keeper, which takes no more offers of this size. */
rn_ranking rn_keeper_rank(rn_keeper *keeper, size_t size);

#endif
