#include "common/radix_ranks.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* An item is a value's key, above its row. The key is the value's place in the range of those that
 * are being sorted, in two digits. Values that share a key are sorted again, within their range. */
enum { ROW_BITS = 32, MOST_DIGIT_BITS = 12, MOST_INSERTED = 24 };

/* A hundred keys or more for each value, so that few share one. */
static int digit_bits_for(const size_t n)
{
    int bits = 5;
    while (bits < MOST_DIGIT_BITS && n >> (2 * bits - 7) != 0)
        bits++;
    return bits;
}

rn_radix_scratch rn_new_radix_scratch(const rn_context *const context, const size_t n)
{
    return (rn_radix_scratch){RN_NEW(context, uint64_t, n), RN_NEW(context, uint64_t, n),
                              RN_NEW(context, uint32_t, (size_t)2 << digit_bits_for(n))};
}

/* Whole numbers in the order of the values, with both zeros the same. */
static inline uint64_t ordered_bits(const double value)
{
    const double signless_zero = value + 0.0;
    uint64_t bits;
    memcpy(&bits, &signless_zero, sizeof bits);
    return bits ^ (-(bits >> 63) | UINT64_C(1) << 63);
}

static void sort_by_insertion(const double *const values, uint64_t *const items, const size_t n)
{
    for (size_t i = 1; i < n; i++) {
        const uint64_t item = items[i];
        size_t at = i;
        for (; at > 0 && values[(uint32_t)item] < values[(uint32_t)items[at - 1]]; at--)
            items[at] = items[at - 1];
        items[at] = item;
    }
}

/* Gives the items keys below 2^bits, or returns false if their values are all the same. An even
 * scale suits most data. Where that would overflow, or has been tried, the values' own bits serve,
 * which need few rounds however the values are spread. */
static bool give_keys(const double *const values, uint64_t *const items, const size_t n,
                      const int bits, const bool is_first)
{
    /* Two of each run side by side. */
    double low = values[(uint32_t)items[0]], high = low, other_low = low, other_high = low;
    for (size_t i = n % 2; i < n; i += 2) {
        const double one = values[(uint32_t)items[i]], other = values[(uint32_t)items[i + 1]];
        low = one < low ? one : low;
        high = one > high ? one : high;
        other_low = other < other_low ? other : other_low;
        other_high = other > other_high ? other : other_high;
    }
    low = fmin(low, other_low);
    high = fmax(high, other_high);
    if (!(low < high))
        return false;
    const double per_unit = (double)((1 << bits) - 1) / (high - low);
    if (is_first && per_unit > 0 && per_unit <= DBL_MAX) {
        for (size_t i = 0; i < n; i++) {
            const uint32_t row = (uint32_t)items[i];
            items[i] = (uint64_t)(int32_t)((values[row] - low) * per_unit) << ROW_BITS | row;
        }
        return true;
    }
    const uint64_t origin = ordered_bits(low), span = ordered_bits(high) - origin;
    int shift = 0;
    while (span >> shift >> bits != 0)
        shift++;
    for (size_t i = 0; i < n; i++) {
        const uint32_t row = (uint32_t)items[i];
        items[i] = (ordered_bits(values[row]) - origin) >> shift << ROW_BITS | row;
    }
    return true;
}

static void sort_by_keys(uint64_t *const items, const size_t n, const int digit_bits,
                         const rn_radix_scratch *const scratch)
{
    const size_t base = (size_t)1 << digit_bits;
    uint32_t *const low = scratch->counts, *const high = low + base;
    uint64_t *const spare = scratch->spare;
    memset(low, 0, 2 * base * sizeof *low);
    for (size_t i = 0; i < n; i++) {
        low[items[i] >> ROW_BITS & (base - 1)]++;
        high[items[i] >> ROW_BITS >> digit_bits]++;
    }
    for (uint32_t digit = 0, n_low = 0, n_high = 0; digit < base; digit++) {
        n_low += low[digit];
        low[digit] = n_low - low[digit];
        n_high += high[digit];
        high[digit] = n_high - high[digit];
    }
    for (size_t i = 0; i < n; i++)
        spare[low[items[i] >> ROW_BITS & (base - 1)]++] = items[i];
    for (size_t i = 0; i < n; i++)
        items[high[spare[i] >> ROW_BITS >> digit_bits]++] = spare[i];
}

/* Replaces the values of sorted items by their ranks, after `n_before` others. Gives the ties. */
static double give_ranks(double *const values, const uint64_t *const items, const size_t n,
                         const size_t n_before)
{
    double ties = 0;
    for (size_t first = 0, end = 1; first < n; first = end++) {
        const double value = values[(uint32_t)items[first]];
        while (end < n && values[(uint32_t)items[end]] == value)
            end++;
        const double n_tied = (double)(int64_t)(end - first),
                     rank = (double)(int64_t)(2 * n_before + first + end + 1) / 2;
        for (size_t i = first; i < end; i++)
            values[(uint32_t)items[i]] = rank;
        ties += n_tied * (n_tied * n_tied - 1);
    }
    return ties;
}

/* Each round after the first takes at least ten bits off the range, so there are at most eight. */
static double rank_items(double *const values, const size_t n_before, const size_t n,
                         const rn_radix_scratch *const scratch, const bool is_first)
{
    uint64_t *const items = scratch->items + n_before;
    if (n <= MOST_INSERTED) {
        sort_by_insertion(values, items, n);
        return give_ranks(values, items, n, n_before);
    }
    const int digit_bits = digit_bits_for(n);
    if (!give_keys(values, items, n, 2 * digit_bits, is_first))
        return give_ranks(values, items, n, n_before);
    sort_by_keys(items, n, digit_bits, scratch);
    double ties = 0;
    for (size_t first = 0, end = 1; first < n; first = end++) {
        while (end < n && (items[end] ^ items[first]) >> ROW_BITS == 0)
            end++;
        if (end == first + 1)
            values[(uint32_t)items[first]] = (double)(int64_t)(n_before + end);
        else
            ties += rank_items(values, n_before + first, end - first, scratch, false);
    }
    return ties;
}

double rn_radix_ranks(double *const values, const size_t n, const rn_radix_scratch *const scratch)
{
    for (size_t i = 0; i < n; i++)
        scratch->items[i] = i;
    return rank_items(values, 0, n, scratch, true);
}
