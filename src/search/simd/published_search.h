#ifndef RN_SEARCH_SIMD_PUBLISHED_SEARCH_H
#define RN_SEARCH_SIMD_PUBLISHED_SEARCH_H

#include "search/search.h"

/* The search kernel of the linear and nonlinear classifiers. A beta of NaN means linear. */
RN_DECLARE_KERNEL(const rn_search_kernel *, rn_published_search, void);

/* Whether the search can afford every fold's Gram matrix. Without them a panel costs time in
 * proportion to the square of the number of samples, so larger studies get more room. */
static inline bool rn_published_tables_fit(const size_t n_samples, const size_t n_classes,
                                           const size_t n_markers, const size_t n_betas)
{
    const double n_lanes = (double)rn_round_up(n_samples, RN_MOST_DOUBLES) * (double)n_classes;
    const double entries = (double)n_markers * ((double)n_markers / 2 + 32);
    const size_t megabytes = rn_min_size(rn_max_size(2 * n_samples, 128), 2048);
    return n_lanes * entries * (double)n_betas * sizeof(double) <= (double)megabytes * 0x1p20;
}

#endif
