/* Part of published_search.c: bounds for panels with zero or parallel columns, as when markers are
 * duplicated or constant in a class. The solution of least norm ignores a zero column, predicts a
 * twin from its twins alone, and otherwise treats twins as one column whose input is their
 * least-squares average. */

/* How far the SVD may stray from these exact rules when markers differ widely in scale. */
#define TWIN_ERROR 1e-6

/* A panel as a table of its own, in which all twins but the first stand apart from the rest. */
typedef struct {
    vd gram[MOST_COLUMNS * (MOST_COLUMNS + 1) / 2];
    column_summary columns[MOST_COLUMNS];
    vd_mask alone[MOST_COLUMNS]; /* neither zero nor a twin */
    vd residual[MOST_COLUMNS];   /* of a column that is not alone */
} merged_panel;

static void merge_twins(const lane_table *const table, const column_path *const path,
                        const size_t n_columns, merged_panel *const merged)
{
    vd_mask leads[MOST_COLUMNS];
    for (size_t i = 0; i < n_columns; i++) {
        const column_summary *const column = &table->columns[path->column[i]];
        const column_twin *const twin = &table->twins[path->column[i]];
        vd weight = {0}, sum = {0};
        leads[i] = (vd_mask)(twin->ratio != 0.0);
        for (size_t t = 0; t < n_columns; t++) {
            if (t == i)
                continue;
            const column_twin *const other = &table->twins[path->column[t]];
            const vd_mask same = (vd_mask)(other->of == twin->of);
            const vd ratio = vd_keep(same, other->ratio);
            weight += ratio * ratio;
            sum += ratio * table->columns[path->column[t]].input;
            if (t < i)
                leads[i] &= ~same;
        }
        const vd_mask has_twin = (vd_mask)(weight > 0.0);
        const vd average =
            (sum + twin->ratio * column->input) / (weight + twin->ratio * twin->ratio);
        merged->alone[i] = leads[i] & ~has_twin;
        merged->residual[i] = column->input - vd_keep(has_twin, twin->ratio * sum / weight);
        merged->columns[i] =
            (column_summary){vd_keep(leads[i], twin->ratio * average),
                             vd_select(leads[i], column->length, column->guard), column->guard};
        for (size_t a = 0; a < i; a++)
            merged->gram[gram_row(n_columns, a) + i] =
                vd_keep(leads[a] & leads[i], table->gram[path->row[a] + path->column[i]]);
    }
}

/* As tall_range(), on the merged panel. `chain` is scratch. */
static energy_range merged_range(const lane_table *const table, const column_path *const path,
                                 const size_t n_columns, vd *const chain)
{
    merged_panel merged;
    merge_twins(table, path, n_columns, &merged);
    const lane_table panel = {.gram = merged.gram, .columns = merged.columns};
    column_path whole;
    for (size_t i = 0; i < n_columns; i++) {
        set_column(&whole, i, i, n_columns);
        extend_any_chain(&panel, chain, &whole, i);
    }
    const chain_level *const level = level_of(chain, n_columns);
    vd energy = {0}, spread = {0}, trace = {0}, input = {0};
    vd_mask all_alone = ~(vd_mask){0};
    for (size_t i = 0; i < n_columns; i++) {
        const level_entry *const entry = &level->entries[i];
        const vd residual =
            vd_select(merged.alone[i], entry->weighted / entry->precision, merged.residual[i]);
        const vd value = table->columns[path->column[i]].input;
        if (i > 0 || path->first_weight > 0) {
            energy += residual * residual;
            spread += vd_keep(merged.alone[i], 1.0 / entry->precision);
        }
        trace += entry->precision * merged.columns[i].guard;
        input += value * value;
        all_alone &= merged.alone[i];
    }
    const double rounding = table->rounding * (double)n_columns;
    const vd relative_error = trace * rounding;
    const vd from_twins =
        (TWIN_ERROR + relative_error) * energy + relative_error * (rounding / TWIN_ERROR) * input;
    const vd error = relative_error * (level->leverage * spread);
    return range_around(energy, error + vd_keep(~all_alone, from_twins),
                        (vd_mask)(relative_error < TRUSTED_ERROR));
}

/* A block's verdict on any panel, from every bound that may apply. `tables` has one for each
 * class, and `chain` is scratch. */
static lane_verdict careful_verdict(const lane_block *const block, const lane_table *const tables,
                                    const size_t n_classes, const column_path *const path,
                                    const size_t n_columns, vd *const chain)
{
    const size_t last = n_columns - 1;
    lane_contest contest = new_contest();
    for (size_t g = 0; g < n_classes; g++) {
        energy_range range = merged_range(&tables[g], path, n_columns, chain);
        if (has_wide_lanes(&tables[g], n_columns))
            range = intersect(range, any_wide_range(&tables[g], path, last, path->column[last]));
        enter_class(&contest, block, g, range);
    }
    return verdict_of(&contest, block);
}
