/* One decomposition of the data V serves every regression. Let N project on the null space of V,
 * and P be the pseudo-inverse of V'V. Row i of the coefficients is e_i - M[i, ] / M[i, i], where
 * M = N if the other columns span column i, and M = P if they do not. A row whose rank is in any
 * doubt gets a singular value decomposition of its own. */

#include "common/simd/rounding.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "classify/published_solve.h"

enum { MOST_SWEEPS = 60 };

struct rn_solver {
    size_t n_rows, n_columns, n_factor_rows, rank;
    size_t *order;       /* the column at each pivoted position */
    double *factor;      /* R' of the pivoted V = Q R, so that R's rows are contiguous */
    double *reflected;   /* the QR decomposition of R' cut to the rank: reflectors below S */
    double *tau;         /* the reflectors' scales */
    double *rotated;     /* the rows of R under Jacobi rotations */
    double *row;         /* one regression, in pivoted order */
    double *null_weight; /* N[i, i] */
    double *precision;   /* P[i, i] */
    /* Whichever column is left out, a squared singular value up to `surely_zero` is dropped and
     * one above `surely_kept` is not. */
    double surely_zero, surely_kept;
};

rn_solver *rn_new_solver(const rn_context *const context, const size_t most_rows,
                         const size_t most_columns)
{
    const size_t area = rn_min_size(most_rows, most_columns) * most_columns;
    rn_solver *const solver = RN_NEW(context, rn_solver, 1);
    solver->order = RN_NEW(context, size_t, most_columns);
    solver->factor = RN_NEW(context, double, area);
    solver->reflected = RN_NEW(context, double, area);
    solver->rotated = RN_NEW(context, double, area);
    solver->tau = RN_NEW(context, double, most_columns);
    solver->row = RN_NEW(context, double, most_columns);
    solver->null_weight = RN_NEW(context, double, most_columns);
    solver->precision = RN_NEW(context, double, most_columns);
    return solver;
}

static inline double dot(const double *const a, const double *const b, const size_t length)
{
    double sums[4] = {0};
    size_t i = 0;
    for (; i + 4 <= length; i += 4) {
        sums[0] += a[i] * b[i];
        sums[1] += a[i + 1] * b[i + 1];
        sums[2] += a[i + 2] * b[i + 2];
        sums[3] += a[i + 3] * b[i + 3];
    }
    double sum = (sums[0] + sums[2]) + (sums[1] + sums[3]);
    for (; i < length; i++)
        sum += a[i] * b[i];
    return sum;
}

/* Two at a time, which compilers turn into vector code at -O2. */
static inline void add_multiple(double *restrict const to, const double factor,
                                const double *restrict const from, const size_t length)
{
    size_t i = 0;
    for (; i + 2 <= length; i += 2) {
        to[i] += factor * from[i];
        to[i + 1] += factor * from[i + 1];
    }
    if (i < length)
        to[i] += factor * from[i];
}

/* Leaves +-|x| in x[0] and a Householder reflector after it, and returns the reflector's scale. */
static double make_reflector(double *const x, const size_t length)
{
    const double rest = dot(x + 1, x + 1, length - 1), first = x[0];
    if (rest == 0)
        return 0;
    x[0] = -copysign(sqrt(first * first + rest), first);
    const double shrink = 1 / (first - x[0]);
    for (size_t i = 1; i < length; i++)
        x[i] *= shrink;
    return (x[0] - first) / x[0];
}

static inline void reflect(double *const x, const double *const reflector, const double tau,
                           const size_t length)
{
    const double amount = tau * (x[0] + dot(x + 1, reflector + 1, length - 1));
    x[0] -= amount;
    add_multiple(x + 1, -amount, reflector + 1, length - 1);
}

/* A power of two changes no coefficient, and keeps squares in range. */
static void rescale(double *const data, const size_t length)
{
    double largest = DBL_MIN;
    for (size_t i = 0; i < length; i++)
        largest = fabs(data[i]) > largest ? fabs(data[i]) : largest;
    const double scale = ldexp(1, -ilogb(largest));
    for (size_t i = 0; i < length; i++)
        data[i] *= scale;
}

static double squared_tolerance(const rn_solver *const solver)
{
    const double tolerance =
        (double)rn_max_size(solver->n_rows, solver->n_columns - 1) * DBL_EPSILON;
    return tolerance * tolerance;
}

/* The regressors' largest singular value lies between the second longest column and all of V. */
static void bracket_tolerance(rn_solver *const solver, const double *const data)
{
    const size_t n = solver->n_rows;
    double total = 0, longest = 0, second = 0;
    for (size_t j = 0; j < solver->n_columns; j++) {
        const double length = dot(data + j * n, data + j * n, n);
        total += length;
        second = fmax(second, fmin(longest, length));
        longest = fmax(longest, length);
    }
    solver->surely_zero = squared_tolerance(solver) * second;
    solver->surely_kept = squared_tolerance(solver) * total;
}

/* Brings forward the column with most left below row `step`, and returns what all have left. */
static double choose_pivot(rn_solver *const solver, const double *const data, const size_t step)
{
    const size_t n = solver->n_rows;
    size_t *const order = solver->order;
    size_t pivot = step;
    double total = 0, most = 0;
    for (size_t j = step; j < solver->n_columns; j++) {
        const double *const rest = data + order[j] * n + step;
        const double left = dot(rest, rest, n - step);
        total += left;
        if (left > most) {
            most = left;
            pivot = j;
        }
    }
    const size_t column = order[pivot];
    order[pivot] = order[step];
    order[step] = column;
    return total;
}

static void factor_columns(rn_solver *const solver, double *const data)
{
    const size_t n = solver->n_rows, q = solver->n_columns;
    for (size_t j = 0; j < q; j++)
        solver->order[j] = j;
    solver->rank = 0;
    for (size_t step = 0; step < solver->n_factor_rows; step++) {
        if (choose_pivot(solver, data, step) > solver->surely_zero)
            solver->rank = step + 1;
        double *const reflector = data + solver->order[step] * n + step;
        const double tau = make_reflector(reflector, n - step);
        for (size_t j = step + 1; j < q; j++)
            reflect(data + solver->order[j] * n + step, reflector, tau, n - step);
    }
    for (size_t i = 0; i < solver->n_factor_rows; i++)
        for (size_t j = 0; j < q; j++)
            solver->factor[i * q + j] = j < i ? 0 : data[solver->order[j] * n + i];
}

/* R' = W S, so that the leading columns of W span the samples and the rest the null space. */
static void factor_rows(rn_solver *const solver)
{
    const size_t q = solver->n_columns;
    memcpy(solver->reflected, solver->factor, solver->rank * q * sizeof(double));
    for (size_t step = 0; step < solver->rank; step++) {
        double *const reflector = solver->reflected + step * q + step;
        solver->tau[step] = make_reflector(reflector, q - step);
        for (size_t j = step + 1; j < solver->rank; j++)
            reflect(solver->reflected + j * q + step, reflector, solver->tau[step], q - step);
    }
}

/* N[i, i] / P[i, i] is about the squared singular value that is left without column i. */
static bool is_spanned(const rn_solver *const solver, const size_t i)
{
    return solver->null_weight[i] > solver->surely_zero * solver->precision[i];
}

static void regress_by_projection(rn_solver *const solver, const size_t i)
{
    const size_t q = solver->n_columns, rank = solver->rank;
    const double *const s = solver->reflected;
    double *const row = solver->row;
    memset(row, 0, q * sizeof(double));
    row[i] = 1;
    for (size_t j = 0; j < rank; j++)
        reflect(row + j, s + j * q + j, solver->tau[j], q - j);
    for (size_t j = rank; j-- > 0;) {
        row[j] /= s[j * q + j];
        add_multiple(row, -row[j], s + j * q, j);
    }
    solver->precision[i] = dot(row, row, rank);
    solver->null_weight[i] = dot(row + rank, row + rank, q - rank);

    const bool spanned = is_spanned(solver, i);
    for (size_t j = 0; j < rank; j++)
        row[j] = spanned ? 0 : (row[j] - dot(row, s + j * q, j)) / s[j * q + j];
    if (!spanned)
        memset(row + rank, 0, (q - rank) * sizeof(double));
    for (size_t j = rank; j-- > 0;)
        reflect(row + j, s + j * q + j, solver->tau[j], q - j);
    const double diagonal = spanned ? solver->null_weight[i] : solver->precision[i];
    for (size_t j = 0; j < q; j++)
        row[j] /= -diagonal;
}

/* `trace` is that of P, which bounds the inverse of V's least squared singular value. */
static bool rank_is_certain(const rn_solver *const solver, const size_t i, const double trace)
{
    if (is_spanned(solver, i))
        return (trace + solver->precision[i] / solver->null_weight[i]) * solver->surely_kept < 1;
    return trace * solver->surely_kept < 1 && solver->null_weight[i] < DBL_EPSILON;
}

/* Rotates two rows until their first `length` entries are orthogonal; the next entry goes along.
 * Returns whether there was anything to do. */
static bool rotate(double *const a, double *const b, const size_t length, const double negligible)
{
    const double aa = dot(a, a, length), bb = dot(b, b, length), ab = dot(a, b, length);
    if (aa <= negligible || bb <= negligible || fabs(ab) <= DBL_EPSILON * sqrt(aa) * sqrt(bb))
        return false;
    const double zeta = (bb - aa) / (2 * ab);
    const double tangent = copysign(1, zeta) / (fabs(zeta) + sqrt(1 + zeta * zeta));
    const double cosine = 1 / sqrt(1 + tangent * tangent), sine = cosine * tangent;
    for (size_t j = 0; j <= length; j++) {
        const double first = a[j];
        a[j] = cosine * first - sine * b[j];
        b[j] = sine * first + cosine * b[j];
    }
    return true;
}

static double longest_row(const rn_solver *const solver)
{
    const size_t q = solver->n_columns;
    double longest = 0;
    for (size_t k = 0; k < solver->n_factor_rows; k++)
        longest = fmax(longest, dot(solver->rotated + k * q, solver->rotated + k * q, q - 1));
    return longest;
}

static void swap(double *const a, double *const b)
{
    const double first = *a;
    *a = *b;
    *b = first;
}

/* One-sided Jacobi on the rows of R, with the target moved to the last column. Each row ends as a
 * right singular vector of the regressors times its singular value. */
static void regress_by_svd(rn_solver *const solver, const size_t i)
{
    const size_t q = solver->n_columns, last = q - 1, n = solver->n_factor_rows;
    double *const rows = memcpy(solver->rotated, solver->factor, n * q * sizeof(double));
    for (size_t k = 0; k < n; k++)
        swap(rows + k * q + i, rows + k * q + last);
    const double negligible = DBL_EPSILON * squared_tolerance(solver) * longest_row(solver);
    bool moved = true;
    for (int sweep = 0; moved && sweep < MOST_SWEEPS; sweep++) {
        moved = false;
        for (size_t a = 0; a < n; a++)
            for (size_t b = a + 1; b < n; b++)
                moved |= rotate(rows + a * q, rows + b * q, last, negligible);
    }
    const double dropped = squared_tolerance(solver) * longest_row(solver);
    memset(solver->row, 0, q * sizeof(double));
    for (const double *vector = rows; vector < rows + n * q; vector += q) {
        const double squared_value = dot(vector, vector, last);
        if (squared_value > dropped)
            add_multiple(solver->row, vector[last] / squared_value, vector, last);
    }
    swap(solver->row + i, solver->row + last);
}

static void store_row(const rn_solver *const solver, const size_t i, const size_t n_targets,
                      double *const coefficients)
{
    const size_t *const order = solver->order;
    if (order[i] >= n_targets)
        return;
    /* Adding zero turns -0 into 0. */
    for (size_t j = 0; j < solver->n_columns; j++)
        coefficients[order[j] * n_targets + order[i]] = j == i ? 0 : solver->row[j] + 0.0;
}

void rn_regress_on_others(rn_solver *const solver, double *const data, const size_t n_rows,
                          const size_t n_columns, const size_t n_targets,
                          double *const coefficients)
{
    solver->n_rows = n_rows;
    solver->n_columns = n_columns;
    solver->n_factor_rows = rn_min_size(n_rows, n_columns);
    rescale(data, n_rows * n_columns);
    bracket_tolerance(solver, data);
    factor_columns(solver, data);
    factor_rows(solver);
    double trace = 0;
    for (size_t i = 0; i < n_columns; i++) {
        regress_by_projection(solver, i);
        store_row(solver, i, n_targets, coefficients);
        trace += solver->precision[i];
    }
    for (size_t i = 0; i < n_columns; i++) {
        if (rank_is_certain(solver, i, trace))
            continue;
        regress_by_svd(solver, i);
        store_row(solver, i, n_targets, coefficients);
    }
}
