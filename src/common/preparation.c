#include "common/simd/rounding.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

#include "common/fences.h"
#include "common/preparation.h"
#include "common/simd/sums.h"

enum { FEWEST_TO_DESCRIBE = 3, MOST_SWEEPS = 200 };

typedef struct {
    int count;
    double mean, squares, least;
} moments;

/* Chooses with a mask, since gaps fall at random and a branch would be mispredicted. */
static inline double value_or(const double value, const double fill)
{
    uint64_t value_bits, fill_bits;
    memcpy(&value_bits, &value, sizeof value);
    memcpy(&fill_bits, &fill, sizeof fill);
    value_bits ^= (value_bits ^ fill_bits) & -(uint64_t)(value != value);
    double chosen;
    memcpy(&chosen, &value_bits, sizeof chosen);
    return chosen;
}

/* Sums are taken about the first value, which avoids cancellation and keeps a constant exact. */
static moments moments_of(const double *const column, const int *const rows, const int n)
{
    int i = 0;
    while (i < n && isnan(column[rows[i]]))
        i++;
    if (i == n)
        return (moments){0, 0, 0, 0};
    const double origin = column[rows[i]];
    double sum = 0, squares = 0, least = origin;
    int count = 0;
    for (; i < n; i++) {
        const double value = column[rows[i]], step = value_or(value, origin) - origin;
        count += value == value;
        sum += step;
        squares += step * step;
        least = value < least ? value : least;
    }
    const double shift = sum / count;
    return (moments){count, origin + shift, squares - sum * shift, least};
}

static moments merge(const moments a, const moments b)
{
    if (a.count == 0 || b.count == 0)
        return a.count == 0 ? b : a;
    const double gap = b.mean - a.mean, share = (double)b.count / (a.count + b.count);
    return (moments){a.count + b.count, a.mean + gap * share,
                     a.squares + b.squares + gap * gap * a.count * share,
                     a.least < b.least ? a.least : b.least};
}

static double sd_of(const moments m)
{
    return m.count < 2 || m.squares <= 0 ? 0 : sqrt(m.squares / (m.count - 1));
}

void rn_summarise_columns(const rn_submatrix *const x, const int *const class_sizes,
                          const size_t n_classes, const rn_column_summaries *const out)
{
    for (size_t j = 0; j < x->n_columns; j++) {
        moments all = {0, 0, 0, 0}, lowest = all;
        const int *rows = x->rows;
        int flat_classes = 0;
        for (size_t g = 0; g < n_classes; rows += class_sizes[g++]) {
            const moments own = moments_of(rn_column_of(x, j), rows, class_sizes[g]);
            out->observed[j * n_classes + g] = own.count;
            all = merge(all, own);
            if (own.count < FEWEST_TO_DESCRIBE)
                continue;
            flat_classes += own.squares == 0;
            if (lowest.count == 0 || own.mean < lowest.mean)
                lowest = own;
        }
        if (lowest.count == 0)
            lowest = all;
        out->mean[j] = all.mean;
        out->sd[j] = sd_of(all);
        out->low_mean[j] = lowest.mean;
        out->low_sd[j] = sd_of(lowest);
        out->nonnegative[j] = all.least >= 0;
        out->flat_classes[j] = flat_classes;
    }
}

static void fill_column(const rn_submatrix *const x, const size_t j, const double fill,
                        double *restrict const out)
{
    const double *const column = rn_column_of(x, j);
    for (size_t i = 0; i < x->n_rows; i++)
        out[i] = value_or(column[x->rows[i]], fill);
}

void rn_prepare_columns(const rn_submatrix *const x, const double *const fill,
                        const double *const design, const double *const effect,
                        const size_t n_terms, double *const out)
{
    const size_t n = x->n_rows;
    for (size_t j = 0; j < x->n_columns; j++) {
        double *const column = out + j * n;
        fill_column(x, j, fill[j], column);
        for (size_t t = 0; t < n_terms; t++) {
            const double slope = effect[j * n_terms + t];
            if (slope != 0)
                for (size_t i = 0; i < n; i++)
                    column[i] -= slope * design[t * n + i];
        }
    }
}

void rn_project_columns(const rn_isa isa, const rn_submatrix *const x, const double *const basis,
                        const size_t n_terms, double *const scratch, double *const products,
                        double *const squares)
{
    const size_t n = x->n_rows;
    for (size_t j = 0; j < x->n_columns; j++) {
        fill_column(x, j, 0, scratch);
        RN_PICK(isa, rn_centre)(scratch, n);
        squares[j] = RN_PICK(isa, rn_dot)(scratch, scratch, n);
        for (size_t t = 0; t < n_terms; t++)
            products[j * n_terms + t] = RN_PICK(isa, rn_dot)(scratch, basis + t * n, n);
    }
}

void rn_column_fences(const rn_isa isa, const rn_submatrix *const x, double *const scratch,
                      double *const low, double *const high)
{
    for (size_t j = 0; j < x->n_columns; j++) {
        const double *const column = rn_column_of(x, j);
        size_t n = 0;
        for (size_t i = 0; i < x->n_rows; i++) {
            scratch[n] = column[x->rows[i]];
            n += scratch[n] == scratch[n];
        }
        const rn_fences fences = rn_find_fences(isa, scratch, n, RN_FENCE_REACH);
        low[j] = fences.low;
        high[j] = fences.high;
    }
}

/* Moves each gap in turn to its fitted value, keeping `along` the products with the basis. Gives
 * the sum of the moves. */
static double sweep_gaps(const rn_submatrix *const x, const size_t j, const double *const basis,
                         const size_t n_terms, double *const along, double *const filled)
{
    const size_t n = x->n_rows;
    double moved = 0;
    for (size_t i = 0; i < n; i++) {
        if (!isnan(rn_column_of(x, j)[x->rows[i]]))
            continue;
        double step = -filled[i];
        for (size_t t = 0; t < n_terms; t++)
            step += basis[t * n + i] * along[t];
        for (size_t t = 0; t < n_terms; t++)
            along[t] += basis[t * n + i] * step;
        filled[i] += step;
        moved += fabs(step);
    }
    return moved;
}

void rn_fill_by_fit(const rn_isa isa, const rn_submatrix *const x, const double *const basis,
                    const size_t n_terms, double *const scratch, double *const out)
{
    const size_t n = x->n_rows;
    for (size_t j = 0; j < x->n_columns; j++) {
        const moments seen = moments_of(rn_column_of(x, j), x->rows, (int)n);
        double *const filled = out + j * n;
        fill_column(x, j, seen.mean, filled);
        if ((size_t)seen.count == n || sd_of(seen) == 0)
            continue;
        for (size_t t = 0; t < n_terms; t++)
            scratch[t] = RN_PICK(isa, rn_dot)(filled, basis + t * n, n);
        for (int sweep = 0; sweep < MOST_SWEEPS; sweep++)
            if (sweep_gaps(x, j, basis, n_terms, scratch, filled) < 1e-4 * sd_of(seen))
                break;
    }
}
