#include "network/normal_scores.h"

#include <math.h>
#include <string.h>

#include "common/simd/rounding.h"

enum { STEPS_PER_POLL = 1024 };

typedef struct {
    int *ranks;
    size_t n_rows;
} rank_table;

static void store_ranks(const rn_ranked_block *const block, void *const data)
{
    const rank_table table = *(const rank_table *)data;
    for (size_t column = 0; column < block->n_columns; column++) {
        int *const ranks = table.ranks + (block->first_column + column) * table.n_rows;
        for (size_t row = 0; row < table.n_rows; row++)
            ranks[row] = (int)block->ranks[row * RN_RANK_BLOCK + column];
    }
}

void rn_whole_ranks(const rn_context *const context, const rn_submatrix *const x, int *const ranks)
{
    rn_visit_ranks(context, x, store_ranks, &(rank_table){ranks, x->n_rows});
}

rn_class *rn_new_classes(const rn_context *const context, const size_t n_classes,
                         const int *const sizes, const double *cumulative)
{
    rn_class *const classes = RN_NEW(context, rn_class, n_classes);
    for (size_t g = 0; g < n_classes; g++) {
        const size_t size = (size_t)sizes[g];
        double squares = 0;
        for (size_t i = 0; i < size; i++) {
            const double score = cumulative[i + 1] - cumulative[i];
            squares += score * score;
        }
        classes[g] = (rn_class){size, cumulative, squares, RN_NEW(context, int, size)};
        cumulative += size + 1;
    }
    return classes;
}

bool rn_assign_classes(const rn_ranked *const ranked, const int *const labels)
{
    for (size_t g = 0; g < ranked->n_classes; g++) {
        const rn_class *const group = &ranked->classes[g];
        size_t found = 0;
        for (size_t i = 0; i < ranked->n_samples; i++) {
            if ((size_t)labels[i] != g)
                continue;
            if (found == group->size)
                return false;
            group->members[found++] = (int)i;
        }
        if (found < group->size)
            return false;
    }
    return true;
}

static double dot(const double *const a, const double *const b, const size_t n)
{
    double sum = 0;
    for (size_t i = 0; i < n; i++)
        sum += a[i] * b[i];
    return sum;
}

double rn_class_scores(const rn_ranked *const ranked, const rn_class *const group,
                       const size_t marker, int *const counts, double *const scores)
{
    const size_t n = ranked->n_samples;
    const int *const ranks = ranked->ranks + marker * n;
    /* A counting sort: counts[r] becomes the number of members whose rank is at most r. */
    memset(counts, 0, (n + 1) * sizeof(int));
    for (size_t i = 0; i < group->size; i++)
        counts[ranks[group->members[i]]]++;
    int total = 0;
    for (size_t rank = 1; rank <= n; rank++)
        counts[rank] = total += counts[rank];

    bool tied = false;
    for (size_t i = 0; i < group->size; i++) {
        const int rank = ranks[group->members[i]], low = counts[rank - 1], high = counts[rank];
        scores[i] = (group->cumulative[high] - group->cumulative[low]) / (high - low);
        tied |= high - low > 1;
    }
    return tied ? dot(scores, scores, group->size) : group->untied_squares;
}

double rn_marker_weight(const rn_class *const group, const double squares)
{
    return group->size > 3 ? sqrt((double)(group->size - 3)) * squares / group->untied_squares : 0;
}

void rn_normal_scores(const rn_context *const context, const rn_ranked *const ranked,
                      double *const scores)
{
    const size_t n = ranked->n_samples;
    int *const counts = RN_NEW(context, int, n + 1);
    double *const in_class = RN_NEW(context, double, n);
    for (size_t marker = 0; marker < ranked->n_markers; marker++) {
        for (size_t g = 0; g < ranked->n_classes; g++) {
            const rn_class *const group = &ranked->classes[g];
            rn_class_scores(ranked, group, marker, counts, in_class);
            for (size_t i = 0; i < group->size; i++)
                scores[marker * n + (size_t)group->members[i]] = in_class[i];
        }
        if (marker % STEPS_PER_POLL == 0)
            context->poll();
    }
}

void rn_class_correlations(const rn_context *const context, const rn_ranked *const ranked,
                           const size_t n_pairs, const int *const first, const int *const second,
                           double *const correlation, double *const weight)
{
    int *const counts = RN_NEW(context, int, ranked->n_samples + 1);
    double *const scores = RN_NEW(context, double, ranked->n_samples * ranked->n_markers);
    double *const squares = RN_NEW(context, double, ranked->n_markers);
    for (size_t g = 0; g < ranked->n_classes; g++) {
        const rn_class *const group = &ranked->classes[g];
        const size_t size = group->size;
        for (size_t marker = 0; marker < ranked->n_markers; marker++) {
            squares[marker] =
                rn_class_scores(ranked, group, marker, counts, scores + marker * size);
            if (marker % STEPS_PER_POLL == 0)
                context->poll();
        }
        for (size_t pair = 0; pair < n_pairs; pair++) {
            const size_t a = (size_t)first[pair], b = (size_t)second[pair];
            const double scale = sqrt(squares[a] * squares[b]);
            const double r =
                scale > 0 ? dot(scores + a * size, scores + b * size, size) / scale : 0;
            correlation[g * n_pairs + pair] = fmax(-1, fmin(r, 1));
            weight[g * n_pairs + pair] =
                rn_marker_weight(group, squares[a]) * rn_marker_weight(group, squares[b]);
            if (pair % STEPS_PER_POLL == 0)
                context->poll();
        }
    }
}
