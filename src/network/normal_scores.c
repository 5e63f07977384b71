#include "network/normal_scores.h"

#include <math.h>
#include <string.h>

#include "common/simd/rounding.h"
#include "common/threads.h"

enum { STEPS_PER_POLL = 1024, PAIRS_PER_POLL = 16384 };

/* Below any normal score. */
static const double FLOOR_SCORE = -100;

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

/* The running sum of the scores up to the share `count` / `n` of the class. */
static double cumulative_at(const rn_class *const group, const int count, const int n)
{
    const uint64_t scaled = (uint64_t)count * group->size, rest = scaled % (uint64_t)n;
    const double *const below = group->cumulative + scaled / (uint64_t)n;
    return rest == 0 ? below[0] : below[0] + (below[1] - below[0]) * (double)rest / n;
}

/* The mean score of those above `low` and up to `high`, among `n` measured members. */
static double mean_score(const rn_class *const group, const int low, const int high, const int n)
{
    if ((size_t)n == group->size)
        return (group->cumulative[high] - group->cumulative[low]) / (high - low);
    return (cumulative_at(group, high, n) - cumulative_at(group, low, n)) * n /
           ((double)group->size * (high - low));
}

static rn_scored_marker weigh_marker(const rn_class *const group, const double squares,
                                     const double untied)
{
    const bool counts = group->size > 3 && untied > 0;
    return (rn_scored_marker){squares,
                              counts ? sqrt((double)(group->size - 3)) * squares / untied : 0};
}

rn_scored_marker rn_untied_marker(const rn_class *const group)
{
    return weigh_marker(group, group->untied_squares, group->untied_squares);
}

rn_scored_marker rn_class_scores(const rn_ranked *const ranked, const rn_class *const group,
                                 const size_t marker, int *const counts, double *const scores)
{
    const size_t n = ranked->n_samples;
    const int *const ranks = ranked->ranks + marker * n;
    /* A counting sort: counts[r] becomes the number of measured members whose rank is at most r. */
    memset(counts, 0, (n + 1) * sizeof(int));
    for (size_t i = 0; i < group->size; i++)
        counts[ranks[group->members[i]]]++;
    int measured = counts[0] = 0;
    for (size_t rank = 1; rank <= n; rank++)
        counts[rank] = measured += counts[rank];

    bool tied = false;
    for (size_t i = 0; i < group->size; i++) {
        const int rank = ranks[group->members[i]];
        scores[i] = rank == 0 || measured == 0
                        ? 0
                        : mean_score(group, counts[rank - 1], counts[rank], measured);
        tied |= rank > 0 && counts[rank] - counts[rank - 1] > 1;
    }
    const bool complete = (size_t)measured == group->size;
    if (complete && !tied)
        return rn_untied_marker(group);
    const double squares = dot(scores, scores, group->size);
    double untied = complete ? group->untied_squares : tied ? 0 : squares;
    for (int k = 0; k < measured && tied && !complete; k++) {
        const double score = mean_score(group, k, k + 1, measured);
        untied += score * score;
    }
    return weigh_marker(group, squares, untied);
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
            for (size_t i = 0; i < group->size; i++) {
                const size_t cell = marker * n + (size_t)group->members[i];
                const int rank = ranked->ranks[cell];
                const bool at_floor = rank > 0 && counts[rank - 1] == 0 && counts[rank] > 1;
                scores[cell] = rank == 0 ? (double)NAN : at_floor ? FLOOR_SCORE : in_class[i];
            }
        }
        if (marker % STEPS_PER_POLL == 0)
            context->poll();
    }
}

/* One class's scores of all markers, size by n_markers. */
typedef struct {
    const rn_ranked *ranked;
    const rn_class *group;
    const double *scores;
    const rn_scored_marker *markers;
} class_scores;

typedef struct {
    double correlation, share; /* of the weight that a pair with no gap has */
} pair_summary;

static pair_summary complete_pair(const class_scores *const in, const size_t a, const size_t b)
{
    const size_t size = in->group->size;
    const double scale = sqrt(in->markers[a].squares * in->markers[b].squares);
    return (pair_summary){
        scale > 0 ? dot(in->scores + a * size, in->scores + b * size, size) / scale : 0, 1};
}

static pair_summary shared_pair(const class_scores *const in, const size_t a, const size_t b)
{
    const size_t size = in->group->size, n_samples = in->ranked->n_samples;
    double n = 0, sum_a = 0, sum_b = 0, aa = 0, bb = 0, ab = 0;
    for (size_t i = 0; i < size; i++) {
        const int *const ranks = in->ranked->ranks + in->group->members[i];
        if (ranks[a * n_samples] == 0 || ranks[b * n_samples] == 0)
            continue;
        const double x = in->scores[a * size + i], y = in->scores[b * size + i];
        n++;
        sum_a += x;
        sum_b += y;
        aa += x * x;
        bb += y * y;
        ab += x * y;
    }
    if (n < RN_MIN_SHARED)
        return (pair_summary){0, 0};
    aa -= sum_a * sum_a / n;
    bb -= sum_b * sum_b / n;
    if (aa <= RN_MIN_SHARED_SPREAD * in->markers[a].squares ||
        bb <= RN_MIN_SHARED_SPREAD * in->markers[b].squares)
        return (pair_summary){0, 0};
    return (pair_summary){(ab - sum_a * sum_b / n) / sqrt(aa * bb), (n - 3) / (double)(size - 3)};
}

void rn_class_correlations(const rn_context *const context, const rn_ranked *const ranked,
                           const size_t n_pairs, const int *const first, const int *const second,
                           const double damping, double *const correlation, double *const weight,
                           double *const z)
{
    int *const counts = RN_NEW(context, int, ranked->n_samples + 1);
    double *const scores = RN_NEW(context, double, ranked->n_samples * ranked->n_markers);
    rn_scored_marker *const markers = RN_NEW(context, rn_scored_marker, ranked->n_markers);
    for (size_t g = 0; g < ranked->n_classes; g++) {
        const class_scores in = {ranked, &ranked->classes[g], scores, markers};
        for (size_t marker = 0; marker < ranked->n_markers; marker++) {
            markers[marker] =
                rn_class_scores(ranked, in.group, marker, counts, scores + marker * in.group->size);
            if (marker % STEPS_PER_POLL == 0)
                context->poll();
        }
        for (size_t start = 0; start < n_pairs; start += PAIRS_PER_POLL) {
            const size_t stop = rn_min_size(start + PAIRS_PER_POLL, n_pairs);
            RN_OMP(parallel for num_threads(context->threads) if (stop - start > STEPS_PER_POLL))
            for (size_t pair = start; pair < stop; pair++) {
                const size_t a = (size_t)first[pair], b = (size_t)second[pair];
                const pair_summary found =
                    ranked->has_gaps ? shared_pair(&in, a, b) : complete_pair(&in, a, b);
                const double r = found.correlation;
                correlation[g * n_pairs + pair] = r > 1 ? 1 : r < -1 ? -1 : r;
                z[g * n_pairs + pair] = atanh(damping * correlation[g * n_pairs + pair]);
                weight[g * n_pairs + pair] = markers[a].weight * markers[b].weight * found.share;
            }
            context->poll();
        }
    }
}
