#ifndef RN_OUTCOME_CONCORDANCE_H
#define RN_OUTCOME_CONCORDANCE_H

#include "common/context.h"
#include "outcome/follow_up.h"

/* Harrell's pairs: two rows of a stratum, of which one had the event while the other was still
 * followed without it. A pair agrees if that one has the higher `rank`, and half agrees on a tie.
 * rank               from 0 to below n_rows
 * pairs, agreements  zero at first; for each row, over the pairs that it is in */
void rn_count_pairs(const rn_context *context, const rn_follow_up *y, const int *rank,
                    double *pairs, double *agreements);

#endif
