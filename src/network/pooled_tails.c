#include "network/pooled_tails.h"

void rn_pool_tails(const double *const counts, const size_t n_bins, const size_t n_labellings,
                   double *const pooled, double *const best)
{
    for (size_t bin = 0; bin < n_bins; bin++)
        pooled[bin] = 0;
    for (size_t l = 0; l < n_labellings; l++) {
        double reaching = 0;
        for (size_t bin = n_bins; bin-- > 0;) {
            reaching += counts[l * n_bins + bin];
            pooled[bin] += reaching;
        }
    }
    for (size_t l = 0; l < n_labellings; l++) {
        double reaching = 0, most = 0;
        for (size_t bin = n_bins; bin-- > 0;) {
            reaching += counts[l * n_bins + bin];
            if (reaching > 0 && reaching / pooled[bin] > most)
                most = reaching / pooled[bin];
        }
        best[l] = most;
    }
}
