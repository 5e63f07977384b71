#ifndef RN_OUTCOME_FOLLOW_UP_H
#define RN_OUTCOME_FOLLOW_UP_H

#include <stdbool.h>
#include <stddef.h>

/* Right-censored times, in order of stratum and then from the longest time to the shortest. So a
 * row's risk set is the rows of its stratum up to its last tie. */
typedef struct {
    size_t n_rows;
    const double *time, *event; /* an event is 1, and a censoring 0 */
    const double *stratum;
} rn_follow_up;

static inline bool rn_opens_stratum(const rn_follow_up *const y, const size_t row)
{
    return row == 0 || y->stratum[row] != y->stratum[row - 1];
}

/* The row after the last that is tied with `first`. */
static inline size_t rn_end_of_ties(const rn_follow_up *const y, const size_t first)
{
    size_t end = first + 1;
    while (end < y->n_rows && y->time[end] == y->time[first] && !rn_opens_stratum(y, end))
        end++;
    return end;
}

#endif
