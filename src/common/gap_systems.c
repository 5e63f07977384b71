#include "common/gap_systems.h"

#include <math.h>

#include "common/simd/rounding.h"
#include "common/simd/sums.h"

enum { STEPS_BETWEEN_POLLS = 1 << 24 };

/* A Cholesky factor, row by row. Its first rows hold for any markers that begin the same way. */
typedef struct {
    double *rows; /* n_markers apart */
    size_t *markers;
    size_t size;
} factor;

static void set_marker(const rn_isa isa, const rn_gap_systems *const systems, factor *const root,
                       const size_t place, const size_t marker)
{
    const size_t p = systems->n_markers;
    double *const row = root->rows + place * p;
    root->markers[place] = marker;
    root->size = place + 1;
    for (size_t k = 0; k <= place; k++) {
        const double *const other = root->rows + k * p;
        const double entry = systems->precision[marker * p + root->markers[k]];
        const double rest = entry - RN_PICK(isa, rn_dot)(row, other, k);
        row[k] = k < place ? rest / other[k] : sqrt(fmax(rest, 1e-14 * entry));
    }
}

void rn_solve_gap_systems(const rn_context *const context, const rn_gap_systems *const systems,
                          double *const values, double *const half_log_det)
{
    const size_t n = systems->n_rows, p = systems->n_markers;
    factor root = {RN_NEW(context, double, (p * p)), RN_NEW(context, size_t, p), 0};
    double *const x = RN_NEW(context, double, p);
    for (size_t i = 0, steps = 0; i < n; i++) {
        size_t size = 0;
        half_log_det[i] = 0;
        for (size_t j = 0; j < p; j++) {
            const double value = values[j * n + i];
            values[j * n + i] = 0;
            if (systems->is_absent[j * n + i] == 0)
                continue;
            if (size >= root.size || root.markers[size] != j)
                set_marker(context->isa, systems, &root, size, j);
            const double *const row = root.rows + size * p;
            x[size] = (value - RN_PICK(context->isa, rn_dot)(row, x, size)) / row[size];
            half_log_det[i] += log(row[size++]);
        }
        for (size_t k = size; k-- > 0;) {
            const double solved = x[k] / root.rows[k * p + k];
            RN_PICK(context->isa, rn_add_multiple)(x, -solved, root.rows + k * p, k);
            values[root.markers[k] * n + i] = solved;
        }
        steps += p + size * size * size;
        if (steps > STEPS_BETWEEN_POLLS) {
            context->poll();
            steps = 0;
        }
    }
}
