#include "network/changes.h"

#include <math.h>
#include <stdbool.h>

#include "common/simd/rounding.h"
#include "common/threads.h"

enum { PAIRS_WORTH_THREADS = 4096, PAIRS_PER_POLL = 65536 };

typedef struct {
    size_t from, to;
} contrast;

static double squared_gap(const rn_profile *const profile, const size_t pair, const contrast two)
{
    const size_t from = two.from * profile->n_pairs + pair, to = two.to * profile->n_pairs + pair;
    if (profile->weight[from] == 0 || profile->weight[to] == 0)
        return 0;
    const double gap = profile->z[from] - profile->z[to];
    return gap * gap / (1 / profile->weight[from] + 1 / profile->weight[to]);
}

static contrast widest_contrast(const rn_profile *const profile, const size_t pair)
{
    contrast widest = {0, 1};
    double most = 0;
    for (size_t from = 0; from < profile->n_conditions; from++)
        for (size_t to = from + 1; to < profile->n_conditions; to++) {
            const double gap = squared_gap(profile, pair, (contrast){from, to});
            if (gap > most) {
                most = gap;
                widest = (contrast){from, to};
            }
        }
    return widest;
}

/* tanh() is concave, so two correlations are nearer in ratio than their transforms are. That and
 * z / (1 + z^2 / 2) <= tanh(z) <= z settle most pairs without it. */
static bool keeps_share(const double weaker, const double stronger, const double share)
{
    if (weaker >= share * stronger)
        return true;
    if (weaker * (1 + stronger * stronger / 2) < share * stronger)
        return false;
    return tanh(weaker) >= share * tanh(stronger);
}

static rn_change kind_of_change(const rn_profile *const profile, const int *const is_edge,
                                const double lasting_share, const size_t pair, const contrast two)
{
    const size_t from = two.from * profile->n_pairs + pair, to = two.to * profile->n_pairs + pair;
    const double before = profile->z[from], after = profile->z[to];
    if (profile->weight[from] == 0 || profile->weight[to] == 0 || before == after)
        return RN_UNCHANGED;
    const bool grew = fabs(after) > fabs(before);
    const size_t weaker = grew ? from : to, stronger = grew ? to : from;
    if (!is_edge[weaker] &&
        !keeps_share(fabs(profile->z[weaker]), fabs(profile->z[stronger]), lasting_share))
        return grew ? RN_GAINED : RN_LOST;
    if (before * after < 0)
        return RN_FLIPPED;
    return grew ? RN_STRONGER : RN_WEAKER;
}

void rn_describe_changes(const rn_context *const context, const rn_profile *const profile,
                         const int *const is_edge, const double lasting_share,
                         const rn_changes *const out)
{
    for (size_t start = 0; start < profile->n_pairs; start += PAIRS_PER_POLL) {
        const size_t stop = rn_min_size(start + PAIRS_PER_POLL, profile->n_pairs);
        RN_OMP(parallel for num_threads(context->threads) if (stop - start > PAIRS_WORTH_THREADS))
        for (size_t pair = start; pair < stop; pair++) {
            const contrast widest = widest_contrast(profile, pair);
            out->from[pair] = (int)widest.from + 1;
            out->to[pair] = (int)widest.to + 1;
            out->kind[pair] =
                (int)kind_of_change(profile, is_edge, lasting_share, pair, widest) + 1;
            out->gap[pair] = sqrt(squared_gap(profile, pair, widest));
        }
        context->poll();
    }
}
