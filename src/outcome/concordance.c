#include "outcome/concordance.h"

#include <string.h>

/* Fenwick's tree of how many rows have each rank. */
typedef struct {
    double *counts;
    size_t size;
} tally;

static void add_rank(const tally *const seen, const int rank, const double count)
{
    for (size_t at = (size_t)rank + 1; at <= seen->size; at += at & (~at + 1))
        seen->counts[at - 1] += count;
}

static double count_below(const tally *const seen, const size_t rank)
{
    double count = 0;
    for (size_t at = rank; at > 0; at &= at - 1)
        count += seen->counts[at - 1];
    return count;
}

static double mid_count(const tally *const seen, const int rank)
{
    return (count_below(seen, (size_t)rank) + count_below(seen, (size_t)rank + 1)) / 2;
}

/* `later` holds the stratum's rows that were followed longer than those from `first` to `end`, and
 * `earlier` its events that were not. */
typedef struct {
    tally later, earlier;
    const double *event;
    const int *rank;
    double *pairs, *agreements;
} pair_job;

static void meet_earlier(const pair_job *const job, const size_t row)
{
    const double count = count_below(&job->earlier, job->earlier.size);
    job->pairs[row] += count;
    job->agreements[row] += count - mid_count(&job->earlier, job->rank[row]);
}

/* A censoring comes after the events that it ties with, and those are no pairs of each other. */
static void count_ties(const pair_job *const job, const size_t first, const size_t end)
{
    for (size_t i = first; i < end; i++)
        if (job->event[i] == 0) {
            meet_earlier(job, i);
            add_rank(&job->later, job->rank[i], 1);
        }
    for (size_t i = first; i < end; i++)
        if (job->event[i] > 0) {
            job->pairs[i] += count_below(&job->later, job->later.size);
            job->agreements[i] += mid_count(&job->later, job->rank[i]);
            add_rank(&job->earlier, job->rank[i], -1);
        }
    for (size_t i = first; i < end; i++)
        if (job->event[i] > 0) {
            meet_earlier(job, i);
            add_rank(&job->later, job->rank[i], 1);
        }
}

void rn_count_pairs(const rn_context *const context, const rn_follow_up *const y,
                    const int *const rank, double *const pairs, double *const agreements)
{
    const size_t n = y->n_rows;
    pair_job job = {.later = {RN_NEW(context, double, n), n},
                    .earlier = {RN_NEW(context, double, n), n},
                    .event = y->event,
                    .rank = rank};
    job.pairs = pairs;
    job.agreements = agreements;
    for (size_t first = 0, end = 0; first < n; first = end) {
        if (rn_opens_stratum(y, first)) {
            memset(job.later.counts, 0, n * sizeof(double));
            for (size_t i = first; i < n && y->stratum[i] == y->stratum[first]; i++)
                add_rank(&job.earlier, rank[i], y->event[i]);
        }
        end = rn_end_of_ties(y, first);
        count_ties(&job, first, end);
    }
}
