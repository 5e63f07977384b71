#include "common/best_columns.h"

#include <stdbool.h>

static bool is_worse(const double *const score, const int a, const int b)
{
    return score[a] < score[b] || (score[a] == score[b] && a > b);
}

/* Sinks a column from position `at` of a heap that has its worst column first. */
static void sink(const double *const score, int *const heap, const size_t size, size_t at,
                 const int column)
{
    for (size_t child = 2 * at + 1; child < size; at = child, child = 2 * at + 1) {
        child += child + 1 < size && is_worse(score, heap[child + 1], heap[child]);
        if (!is_worse(score, heap[child], column))
            break;
        heap[at] = heap[child];
    }
    heap[at] = column;
}

void rn_list_best(const double *const score, const size_t n_columns, const size_t n_wanted,
                  int *const best)
{
    for (size_t at = n_wanted; at-- > 0;)
        sink(score, best, n_wanted, at, (int)at);
    for (size_t j = n_wanted; n_wanted > 0 && j < n_columns; j++)
        if (score[j] > score[best[0]])
            sink(score, best, n_wanted, 0, (int)j);
    for (size_t size = n_wanted; size-- > 1;) {
        const int last = best[size];
        best[size] = best[0];
        sink(score, best, size, 0, last);
    }
}
