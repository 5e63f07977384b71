#include "common/simd/rounding.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

#include "common/normalise.h"
#include "common/select.h"

void rn_column_presence(const rn_submatrix *const x, const double nothing, double *const mean,
                        double *const share)
{
    for (size_t j = 0; j < x->n_columns; j++) {
        const double *const column = x->values + j * x->stride;
        size_t observed = 0, present = 0;
        double sum = 0;
        for (size_t i = 0; i < x->n_rows; i++) {
            const double value = column[x->rows[i]];
            observed += value == value;
            present += value > nothing;
            sum += value == value ? value : 0;
        }
        mean[j] = observed > 0 ? sum / (double)observed : 0;
        share[j] = (double)present / (double)x->n_rows;
    }
}

static double middle_mean(double *const values, const size_t n)
{
    if (n == 0)
        return NAN;
    const size_t cut = (n + 1) / 4, kept = n - 2 * cut;
    rn_select(values, n, cut);
    rn_select(values + cut, n - cut, kept - 1);
    double sum = 0;
    for (size_t i = cut; i < cut + kept; i++)
        sum += values[i];
    return sum / (double)kept;
}

void rn_row_levels(const double *const values, const size_t n_rows, const size_t n_columns,
                   const double *const profile, double *const scratch, double *const levels)
{
    for (size_t i = 0; i < n_rows; i++) {
        size_t n = 0;
        for (size_t j = 0; j < n_columns; j++) {
            scratch[n] = values[j * n_rows + i] - profile[j];
            n += scratch[n] == scratch[n];
        }
        levels[i] = middle_mean(scratch, n);
    }
}

void rn_sparse_margins(const double *const values, const int *const rows, const int *const starts,
                       const size_t n_rows, const size_t n_columns, double *const row_sums,
                       double *const column_sums)
{
    for (size_t i = 0; i < n_rows; i++)
        row_sums[i] = 0;
    for (size_t j = 0; j < n_columns; j++) {
        double sum = 0;
        for (int k = starts[j]; k < starts[j + 1]; k++) {
            row_sums[rows[k]] += values[k];
            sum += values[k];
        }
        column_sums[j] = sum;
    }
}

void rn_log_amounts(const double *const values, const int *const rows, const size_t n,
                    const rn_amount_scale scale, const double *const factors, const double prior,
                    double *const out)
{
    const double bits = scale.base > 0 ? log2(scale.base) : 0;
    for (size_t i = 0; i < n; i++) {
        const double amount = bits == 0 ? values[i] : rint(exp2(bits * values[i]) - scale.offset);
        out[i] = log2((amount < 0 ? 0 : amount) * factors[rows ? (size_t)rows[i] : i] + prior);
    }
}

void rn_log_stored(const double *const values, const int *const rows, const size_t n,
                   const rn_amount_scale scale, const double *const factors, const size_t n_rows,
                   double *const scratch, double *const out)
{
    for (size_t count = 1; count <= RN_LOW_COUNTS; count++) {
        const double value = (double)count;
        for (size_t row = 0; row < n_rows; row++)
            rn_log_amounts(&value, NULL, 1, scale, factors + row, 1,
                           scratch + (count - 1) * n_rows + row);
    }
    for (size_t i = 0; i < n; i++) {
        const double value = values[i];
        if (value >= 1 && value <= RN_LOW_COUNTS && value == (int)value)
            out[i] = scratch[(size_t)((int)value - 1) * n_rows + (size_t)rows[i]];
        else
            rn_log_amounts(values + i, rows + i, 1, scale, factors, 1, out + i);
    }
}

static int compare_doubles(const void *const a, const void *const b)
{
    const double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

/* How many of n > 0 sorted values are below `value`. The loop has no branch to mispredict. */
static inline size_t count_below(const double *const sorted, size_t n, const double value)
{
    size_t first = 0;
    for (; n > 1; n -= n / 2)
        first += sorted[first + n / 2 - 1] < value ? n / 2 : 0;
    return first + (sorted[first] < value);
}

static double share_below(const double *const sorted, const size_t n, const double value)
{
    if (n == 0 || isnan(value))
        return NAN;
    const size_t below = count_below(sorted, n, value);
    const bool is_tied = below < n && sorted[below] == value;
    const size_t up_to = is_tied ? count_below(sorted, n, nextafter(value, INFINITY)) : below;
    return (double)(below + up_to) / (double)(2 * n);
}

void rn_rank_within_rows(const rn_submatrix *const x, const int *const references,
                         const size_t n_references, double *const scratch, double *const out)
{
    for (size_t i = 0; i < x->stride; i++) {
        const double *const row = x->values + i;
        size_t n = 0;
        for (size_t k = 0; k < n_references; k++) {
            scratch[n] = row[(size_t)references[k] * x->stride];
            n += scratch[n] == scratch[n];
        }
        qsort(scratch, n, sizeof *scratch, compare_doubles);
        for (size_t j = 0; j < x->n_columns; j++)
            out[j * x->stride + i] =
                share_below(scratch, n, row[(size_t)x->columns[j] * x->stride]);
    }
}
