#include <math.h>

#include "ffi.h"
#include "network/changes.h"

static rn_profile profile_from(SEXP z, SEXP weight)
{
    const rn_matrix_argument x = rn_matrix_from(z, "z");
    if (x.n_columns < 2)
        Rf_error("`z` must have at least two columns.");
    return (rn_profile){x.values, rn_doubles_from(weight, x.n_rows * x.n_columns, "weight"),
                        x.n_rows, x.n_columns};
}

/* For each pair: its widest contrast, `from` and `to`; the `kind` of change there, from 1; and the
 * `gap` in standard errors. */
SEXP ffi_describe_changes(SEXP z, SEXP weight, SEXP is_edge, SEXP lasting_share)
{
    const rn_profile profile = profile_from(z, weight);
    if (TYPEOF(is_edge) != LGLSXP || XLENGTH(is_edge) != XLENGTH(z))
        Rf_error("`is_edge` must be a logical matrix of the size of `z`.");
    const int *const edges = LOGICAL_RO(is_edge);
    const double share = rn_number_from(lasting_share, "lasting_share");
    const char *names[] = {"from", "to", "kind", "gap", ""};
    SEXP result = PROTECT(Rf_mkNamed(VECSXP, names));
    int *const from = rn_new_integers_in(result, 0, profile.n_pairs);
    int *const to = rn_new_integers_in(result, 1, profile.n_pairs);
    int *const kind = rn_new_integers_in(result, 2, profile.n_pairs);
    double *const gap = rn_new_doubles_in(result, 3, profile.n_pairs);
    for (size_t pair = 0; pair < profile.n_pairs; pair++) {
        const rn_contrast widest = rn_widest_contrast(&profile, pair);
        from[pair] = (int)widest.from + 1;
        to[pair] = (int)widest.to + 1;
        kind[pair] = (int)rn_kind_of_change(&profile, edges, share, pair, widest) + 1;
        gap[pair] = sqrt(rn_squared_gap(&profile, pair, widest));
    }
    UNPROTECT(1);
    return result;
}
