#ifndef RN_COMMON_SELECT_H
#define RN_COMMON_SELECT_H

#include <stddef.h>

/* Reorders n values (no NaN) so that values[k] is as in sorted order, with none larger before it
 * and none smaller after it. Hoare's selection. */
static inline void rn_select(double *const values, const size_t n, const size_t k)
{
    const ptrdiff_t target = (ptrdiff_t)k;
    ptrdiff_t left = 0, right = (ptrdiff_t)n - 1;
    while (left < right) {
        const double pivot = values[target];
        ptrdiff_t low = left, high = right;
        while (low <= high) {
            while (values[low] < pivot)
                low++;
            while (pivot < values[high])
                high--;
            if (low <= high) {
                const double held = values[low];
                values[low++] = values[high];
                values[high--] = held;
            }
        }
        if (high < target)
            left = low;
        if (target < low)
            right = high;
    }
}

#endif
