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

SEXP ffi_describe_changes(SEXP z, SEXP weight, SEXP is_edge, SEXP lasting_share, SEXP engine)
{
    const rn_context context = rn_context_from(engine);
    const rn_profile profile = profile_from(z, weight);
    if (TYPEOF(is_edge) != LGLSXP || XLENGTH(is_edge) != XLENGTH(z))
        Rf_error("`is_edge` must be a logical matrix of the size of `z`.");
    const int *const edges = LOGICAL_RO(is_edge);
    const double share = rn_number_from(lasting_share, "lasting_share");
    const char *names[] = {"from", "to", "kind", "gap", ""};
    SEXP result = PROTECT(Rf_mkNamed(VECSXP, names));
    const size_t n = profile.n_pairs;
    const rn_changes out = {rn_new_integers_in(result, 0, n), rn_new_integers_in(result, 1, n),
                            rn_new_integers_in(result, 2, n), rn_new_doubles_in(result, 3, n)};
    rn_describe_changes(&context, &profile, edges, share, &out);
    UNPROTECT(1);
    return result;
}
