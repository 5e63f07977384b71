#include "network/changes.h"

#include <math.h>
#include <stdbool.h>

#include "common/simd/rounding.h"

double rn_squared_gap(const rn_profile *const profile, const size_t pair, const rn_contrast two)
{
    const size_t from = two.from * profile->n_pairs + pair, to = two.to * profile->n_pairs + pair;
    if (profile->weight[from] == 0 || profile->weight[to] == 0)
        return 0;
    const double gap = profile->z[from] - profile->z[to];
    return gap * gap / (1 / profile->weight[from] + 1 / profile->weight[to]);
}

rn_contrast rn_widest_contrast(const rn_profile *const profile, const size_t pair)
{
    rn_contrast widest = {0, 1};
    double most = 0;
    for (size_t from = 0; from < profile->n_conditions; from++)
        for (size_t to = from + 1; to < profile->n_conditions; to++) {
            const double gap = rn_squared_gap(profile, pair, (rn_contrast){from, to});
            if (gap > most) {
                most = gap;
                widest = (rn_contrast){from, to};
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

rn_change rn_kind_of_change(const rn_profile *const profile, const int *const is_edge,
                            const double lasting_share, const size_t pair, const rn_contrast two)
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
