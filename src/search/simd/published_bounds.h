/* Part of published_search.c: bounds on twice the energy of each lane's left-out sample. A bound
 * allows for rounding error, and is [0, Inf] wherever its formula might not be the regression of
 * least norm. Since only refits settle close calls, fused arithmetic changes no result. */

/* First-order bounds hold while the relative error that they predict is below this. */
#define TRUSTED_ERROR 0.01

typedef struct {
    vd low, high;
} energy_range;

/* Some columns of a table, in rising order. */
typedef struct {
    size_t column[MOST_COLUMNS], row[MOST_COLUMNS]; /* row[i] is column[i]'s gram_row() */
    double first_weight; /* 0 if the first column is the bias, which has no residual; else 1 */
} column_path;

RN_INLINE void set_column(column_path *const path, const size_t position, const size_t column,
                          const size_t width)
{
    path->column[position] = column;
    path->row[position] = gram_row(width, column);
}

/* NaN, in any argument, leaves `low` at 0 and makes no comparison with `high` true. */
RN_INLINE energy_range range_around(const vd energy, const vd error, const vd_mask trusted)
{
    const vd margin = vd_select(trusted, error, vd_splat(INFINITY));
    return (energy_range){vd_max(energy - margin, (vd){0}), energy + margin};
}

RN_INLINE energy_range intersect(const energy_range a, const energy_range b)
{
    return (energy_range){vd_max(a.low, b.low),
                          vd_select((vd_mask)(a.high < INFINITY), vd_min(b.high, a.high), b.high)};
}

/* With at least as many samples as columns, and P the inverse of the Gram matrix G = L D L', the
 * residuals are (P v)[i] / P[i, i]. A chain has a level for each leading part of a path. */

typedef struct {
    vd lower, solver; /* the last column's rows of I - L and of L^-1 */
    vd precision;     /* P[i, i] */
    vd weighted;      /* (P v)[i] */
} level_entry;

typedef struct {
    vd factor;     /* the last column's -1 / D */
    vd innovation; /* its (L^-1 v) */
    vd guard;      /* and its guard */
    vd leverage;   /* v' P v */
    level_entry entries[];
} chain_level;

/* Where level `depth` starts in a chain, in vectors. Level 0 is all zero. */
RN_INLINE size_t level_offset(const size_t depth)
{
    return 2 * depth * (depth + 1);
}

RN_INLINE const chain_level *level_of(const vd *const chain, const size_t depth)
{
    return (const chain_level *)(chain + level_offset(depth));
}

/* The regression of a column on a path: its residual sum of squares, and the left-out residual. */
typedef struct {
    vd pivot, innovation;
} column_fit;

/* Regresses column j on the first `depth` of the path, and fills its rows of I - L and L^-1.
 * Substitution keeps the pivot accurate when G is nearly of rank one, which a product with P
 * would not. */
RN_INLINE column_fit regress_column(const lane_table *const table, const vd *const chain,
                                    const column_path *const path, const size_t depth,
                                    const size_t j, vd *const lower, vd *const solver)
{
    vd solved[MOST_COLUMNS];
    column_fit fit = {table->columns[j].length, table->columns[j].input};
    for (size_t a = 0; a < depth; a++) {
        const chain_level *const level = level_of(chain, a + 1);
        vd value = table->gram[path->row[a] + j];
        for (size_t b = 0; b < a; b++)
            value = vd_fused(level->entries[b].lower, solved[b], value);
        const vd multiple = value * level->factor;
        solved[a] = value;
        solver[a] = lower[a] = multiple;
        fit.pivot = vd_fused(multiple, value, fit.pivot);
        fit.innovation = vd_fused(multiple, level->innovation, fit.innovation);
        for (size_t b = 0; b < a; b++)
            solver[b] = vd_fused(multiple, level->entries[b].solver, solver[b]);
    }
    fit.pivot = vd_max(fit.pivot, (vd){0});
    return fit;
}

/* Adds the level for the path's column at `depth`. */
RN_INLINE void extend_chain(const lane_table *const table, vd *const chain,
                            const column_path *const path, const size_t depth)
{
    vd lower[MOST_COLUMNS], solver[MOST_COLUMNS];
    const size_t j = path->column[depth];
    const column_fit fit = regress_column(table, chain, path, depth, j, lower, solver);
    const vd inverse = 1.0 / fit.pivot, weighted = fit.innovation * inverse;
    const chain_level *const parent = level_of(chain, depth);
    chain_level *const level = (chain_level *)(chain + level_offset(depth + 1));
    for (size_t a = 0; a < depth; a++)
        level->entries[a] =
            (level_entry){lower[a], solver[a],
                          vd_fused(solver[a] * solver[a], inverse, parent->entries[a].precision),
                          vd_fused(solver[a], weighted, parent->entries[a].weighted)};
    level->entries[depth].precision = inverse;
    level->entries[depth].weighted = weighted;
    level->factor = -inverse;
    level->innovation = fit.innovation;
    level->guard = table->columns[j].guard;
    level->leverage = vd_fused(fit.innovation, weighted, parent->leverage);
}

/* For the first `depth` columns of the path and column j. Errors in G of relative size e move
 * residual i by about e T sqrt(v' P v / P[i, i]), where T is the trace of P for columns of unit
 * length. P is kept multiplied by the pivot, so that no division waits for another. */
RN_INLINE energy_range tall_range(const lane_table *const table, const vd *const chain,
                                  const column_path *const path, const size_t depth, const size_t j)
{
    vd lower[MOST_COLUMNS], solver[MOST_COLUMNS];
    const column_fit fit = regress_column(table, chain, path, depth, j, lower, solver);
    const chain_level *const parent = level_of(chain, depth);
    vd energy = fit.innovation * fit.innovation;
    const vd leverage = parent->leverage + energy / fit.pivot;
    vd trace = table->columns[j].guard, spread = vd_splat(1);
    for (size_t a = 0; a < depth; a++) {
        const level_entry *const entry = &parent->entries[a];
        const vd precision = vd_fused(entry->precision, fit.pivot, solver[a] * solver[a]);
        const vd variance = (a == 0 ? path->first_weight : 1.0) / precision;
        const vd residual =
            vd_fused(entry->weighted, fit.pivot, solver[a] * fit.innovation) * variance;
        energy = vd_fused(residual, residual, energy);
        spread += variance;
        trace = vd_fused(precision, level_of(chain, a + 1)->guard, trace);
    }
    const vd rounding = trace * (table->rounding * (double)(depth + 1));
    return range_around(energy, rounding * leverage * spread,
                        (vd_mask)(rounding < TRUSTED_ERROR * fit.pivot));
}

/* Removes from `x` its part along `basis`, and returns the size of that part. */
RN_INLINE vd project_out(vd *const x, const vd *const basis, const vd inverse, const size_t n)
{
    vd along = {0};
    for (size_t i = 0; i < n; i++)
        along = vd_fused(x[i], basis[i], along);
    along *= inverse;
    for (size_t i = 0; i < n; i++)
        x[i] = vd_fused(-along, basis[i], x[i]);
    return along;
}

/* With fewer samples than columns, and N the projection on the complement of the samples, the
 * residuals are (N v)[i] / N[i, i]. Gram-Schmidt on the samples does not square the condition
 * number. Rows of zeros, as of samples left out, drop out by themselves. */
RN_INLINE energy_range wide_range(const lane_table *const table, const column_path *const path,
                                  const size_t depth, const size_t j)
{
    const size_t n = table->n_rows, q = depth + 1;
    vd basis[MOST_WIDE_ROWS][MOST_COLUMNS], inverse[MOST_WIDE_ROWS], growth[MOST_WIDE_ROWS];
    vd null_weight[MOST_COLUMNS], rest[MOST_COLUMNS], total = {0}, condition = {0}, input = {0};
    const vd *inputs[MOST_COLUMNS];
    for (size_t i = 0; i < q; i++) {
        inputs[i] = table->inputs + (i < depth ? path->column[i] : j) * (n + 1);
        null_weight[i] = vd_splat(1);
        rest[i] = inputs[i][n];
        input = vd_fused(rest[i], rest[i], input);
    }
    for (size_t s = 0; s < n; s++) {
        vd row[MOST_COLUMNS], length = {0}, left = {0}, amplified = vd_splat(1);
        vd_mask nonzero = {0};
        for (size_t i = 0; i < q; i++) {
            row[i] = inputs[i][s];
            nonzero |= (vd_mask)row[i];
            length = vd_fused(row[i], row[i], length);
        }
        for (size_t t = 0; t < s; t++) {
            const vd along = project_out(row, basis[t], inverse[t], q);
            amplified = vd_fused(along * along, growth[t], amplified);
        }
        for (size_t i = 0; i < q; i++) {
            basis[s][i] = row[i];
            left = vd_fused(row[i], row[i], left);
        }
        inverse[s] = vd_keep((vd_mask)(nonzero << 1 != 0), 1.0 / left);
        growth[s] = amplified;
        total += length;
        condition = vd_fused(amplified, inverse[s], condition);
        project_out(rest, row, inverse[s], q);
        for (size_t i = 0; i < q; i++)
            null_weight[i] = vd_fused(-row[i] * row[i], inverse[s], null_weight[i]);
    }
    vd energy = {0}, sensitivity = {0};
    for (size_t i = 0; i < q; i++) {
        if (i == 0 && path->first_weight == 0)
            continue;
        const vd factor = 1.0 / vd_max(null_weight[i], (vd){0}), residual = rest[i] * factor;
        energy = vd_fused(residual, residual, energy);
        sensitivity += factor;
    }
    const vd relative_error =
        sensitivity * vd_sqrt(total * condition + 1.0) * (2 * table->rounding);
    const vd shift = relative_error * vd_sqrt(2.0 * (input + energy));
    const energy_range range = range_around(energy, shift * (2.0 * vd_sqrt(energy) + shift),
                                            (vd_mask)(relative_error < TRUSTED_ERROR));
    /* A class with no samples left has no network. */
    const vd never = vd_keep((vd_mask)(table->count == 0.0), vd_splat(INFINITY));
    return (energy_range){range.low + never, range.high + never};
}

/* The same for any depth, kept out of line so that it is compiled once. */
static __attribute__((noinline)) energy_range any_wide_range(const lane_table *const table,
                                                             const column_path *const path,
                                                             const size_t depth, const size_t j)
{
    return wide_range(table, path, depth, j);
}

static __attribute__((noinline)) void extend_any_chain(const lane_table *const table,
                                                       vd *const chain,
                                                       const column_path *const path,
                                                       const size_t depth)
{
    extend_chain(table, chain, path, depth);
}

RN_INLINE bool has_wide_lanes(const lane_table *const table, const size_t n_columns)
{
    return table->fewest < n_columns && table->inputs != NULL;
}

/* What the lanes' energies under the classes so far show. */
typedef struct {
    energy_range own, lowest_other;
} lane_contest;

typedef struct {
    uint8_t wrong, doubtful; /* a bit for each lane */
} lane_verdict;

RN_INLINE lane_contest new_contest(void)
{
    return (lane_contest){.lowest_other = {vd_splat(INFINITY), vd_splat(INFINITY)}};
}

RN_INLINE void enter_class(lane_contest *const contest, const lane_block *const block,
                           const size_t g, const energy_range range)
{
    const vd_mask own = (vd_mask)(block->label == (double)g);
    energy_range *const other = &contest->lowest_other;
    contest->own.low = vd_select(own, range.low, contest->own.low);
    contest->own.high = vd_select(own, range.high, contest->own.high);
    other->low = vd_select(own, other->low, vd_min(range.low, other->low));
    other->high = vd_select(own, other->high, vd_min(range.high, other->high));
}

RN_INLINE lane_verdict verdict_of(const lane_contest *const contest, const lane_block *const block)
{
    const uint32_t wrong = vd_less_bits(contest->lowest_other.high, contest->own.low);
    const uint32_t right = vd_less_bits(contest->own.high, contest->lowest_other.low);
    return (lane_verdict){(uint8_t)wrong, (uint8_t)(block->present & ~(wrong | right))};
}
