/* Part of published_search.c: each fold's Gram matrix. A lane holds one left-out sample, a block
 * fills a vector with lanes, and a table describes one class as a block's lanes see it. With a
 * bias, column 0 is all ones and the markers follow it. */

enum {
    MOST_COLUMNS = RN_MAX_PANEL + 1,
    /* A larger class that a large group leaves with fewer samples than columns is refitted. */
    MOST_WIDE_ROWS = 24,
    /* In place of a marker's number: */
    ONES = -1,
    UNUSED = -2
};

typedef struct {
    int samples[VD_LANES]; /* spare lanes repeat the last sample */
    vd label, group;
    uint32_t present;           /* a bit for each lane that is not spare */
    double loss[1 << VD_LANES]; /* for each set of misclassified lanes */
} lane_block;

typedef struct {
    vd input;  /* the left-out sample's */
    vd length; /* squared, over the training samples */
    vd guard;  /* the same, raised where the column is so short that the SVD might drop it */
} column_summary;

/* The column is `ratio` times column `of`, the first that is parallel to it. */
typedef struct {
    vd of, ratio;
} column_twin;

typedef struct {
    vd *gram; /* the upper triangle: entry (a, j) is at gram_row(width, a) + j */
    column_summary *columns;
    column_twin *twins;
    vd *inputs; /* n_rows + 1 for each column, 0 where left out; NULL if no lane is wide */
    vd count;   /* the training samples that give distinct inputs */
    size_t n_rows, fewest, most; /* the class's size, and the range of `count` */
    double rounding;             /* the relative error of a sum over the samples and a solve */
} lane_table;

RN_INLINE size_t gram_row(const size_t width, const size_t a)
{
    return a * width - a * (a + 1) / 2;
}

RN_INLINE vd vd_keep(const vd_mask mask, const vd v)
{
    return (vd)(mask & (vd_mask)v);
}

RN_INLINE vd_mask is_training(const rn_published_study *const study, const lane_block *const block,
                              const int sample)
{
    return (vd_mask)(block->group != (double)study->group_of[sample]);
}

static void fill_block(lane_block *const block, const rn_published_study *const study,
                       const int *const samples, const size_t n_left)
{
    const size_t n = rn_min_size(n_left, VD_LANES);
    block->present = (1U << n) - 1;
    for (size_t lane = 0; lane < VD_LANES; lane++) {
        const int sample = block->samples[lane] = samples[rn_min_size(lane, n - 1)];
        const double weight = lane < n ? study->classes[study->class_of[sample]].weight : 0;
        block->label[lane] = study->class_of[sample];
        block->group[lane] = study->group_of[sample];
        for (size_t bit = (size_t)1 << lane, others = 0; others < bit; others++)
            block->loss[bit + others] = block->loss[others] + weight;
    }
}

/* The mean has the same bits as in rn_published_fit(): its rounding error is not small beside the
 * spread of a marker with a large offset. */
static void standardise(vd *const x, const vd_mask *const training, const size_t n, const vd count)
{
    vd first = {0}, sum = {0}, largest = {0}, squares = {0};
    for (size_t i = n; i-- > 0;)
        first = vd_select(training[i], x[i], first);
    for (size_t i = 0; i < n; i++)
        sum += vd_keep(training[i], x[i] - first);
    const vd mean = first + sum / count;
    for (size_t i = 0; i < n; i++)
        largest = vd_max(vd_keep(training[i], vd_abs(x[i] - mean)), largest);
    const vd shrink = 1.0 / largest;
    for (size_t i = 0; i < n; i++) {
        const vd deviation = vd_keep(training[i], (x[i] - mean) * shrink);
        squares += deviation * deviation;
    }
    const vd sd =
        vd_keep((vd_mask)(largest >= DBL_MIN), largest * vd_sqrt(squares / (count - 1.0)));
    for (size_t i = 0; i <= n; i++)
        x[i] = vd_keep((vd_mask)(x[i] != mean), (x[i] - mean) / sd);
}

/* One class's folds in one block. */
typedef struct {
    const rn_published_study *study;
    const rn_published_class *members;
    const lane_block *block;
    double beta;
    vd_mask *training, *distinct; /* for each sample of the class */
    vd n_training;
} lane_folds;

static void mark_folds(lane_folds *const folds, lane_table *const table)
{
    const size_t n = table->n_rows = folds->members->size;
    vd count = {0};
    for (size_t i = 0; i < n; i++) {
        folds->training[i] = is_training(folds->study, folds->block, folds->members->samples[i]);
        count += vd_keep(folds->training[i], vd_splat(1));
    }
    folds->n_training = count;
    /* As in rn_published_fit(), two samples give one nonlinear input. */
    const vd most =
        folds->beta > 0 ? vd_select((vd_mask)(count == 2.0), vd_splat(1), count) : count;
    table->count = (vd){0};
    for (size_t i = 0; i < n; i++) {
        folds->distinct[i] = folds->training[i] & (vd_mask)(table->count < most);
        table->count += vd_keep(folds->distinct[i], vd_splat(1));
    }
    table->rounding = DBL_EPSILON * (double)(n + MOST_COLUMNS);
    table->fewest = n;
    table->most = 0;
    for (int lane = 0; lane < VD_LANES; lane++) {
        table->fewest = rn_min_size(table->fewest, (size_t)table->count[lane]);
        table->most = rn_max_size(table->most, (size_t)table->count[lane]);
    }
}

/* The training samples' inputs, and then the left-out sample's. */
static void read_column(const lane_folds *const folds, const int marker, vd *const inputs)
{
    const size_t n = folds->members->size;
    if (marker == ONES) {
        for (size_t i = 0; i <= n; i++)
            inputs[i] = vd_splat(1);
    } else {
        const double *const x = folds->study->values + (size_t)marker * folds->study->n_samples;
        for (size_t i = 0; i < n; i++)
            inputs[i] = vd_splat(x[folds->members->samples[i]]);
        for (int lane = 0; lane < VD_LANES; lane++)
            inputs[n][lane] = x[folds->block->samples[lane]];
    }
    if (marker != ONES && folds->beta > 0) {
        standardise(inputs, folds->training, n, folds->n_training);
        RN_KERNEL(rn_published_sigmoid)((double *)inputs, (n + 1) * VD_LANES, folds->beta);
    }
    for (size_t i = 0; i < n; i++)
        inputs[i] = vd_keep(folds->distinct[i], inputs[i]);
}

RN_INLINE vd lane_dot(const vd *const a, const vd *const b, const size_t n)
{
    vd even = {0}, odd = {0};
    size_t i = 0;
    for (; i + 2 <= n; i += 2) {
        even = vd_fused(a[i], b[i], even);
        odd = vd_fused(a[i + 1], b[i + 1], odd);
    }
    return i < n ? vd_fused(a[i], b[i], even + odd) : even + odd;
}

/* Column j becomes the twin of column a in lanes where the two are parallel to rounding error,
 * which the Gram matrix alone is too coarse to show. */
static void match_twin(lane_table *const table, const vd *const inputs, const size_t a,
                       const size_t j, const vd product)
{
    const size_t n = table->n_rows;
    const vd *const first = inputs + a * (n + 1), *const second = inputs + j * (n + 1);
    const vd length = table->columns[a].length, ratio = product / length;
    vd squares = {0}, along = {0};
    for (size_t i = 0; i < n; i++) {
        const vd rest = second[i] - ratio * first[i];
        squares += rest * rest;
        along += rest * first[i];
    }
    const vd noise = DBL_EPSILON * vd_min(table->count * 0.25, vd_splat(2));
    column_twin *const twin = &table->twins[j];
    const vd_mask parallel =
        (vd_mask)(squares - along * (along / length) < noise * noise * table->columns[j].length) &
        (vd_mask)(twin->of == (double)j) & (vd_mask)(table->twins[a].of == (double)a);
    twin->of = vd_select(parallel, vd_splat((double)a), twin->of);
    twin->ratio = vd_select(parallel, ratio + along / length, twin->ratio);
}

/* Leaves the guard for later. */
static void summarise_column(lane_table *const table, const size_t j, const vd *const inputs)
{
    const size_t n = table->n_rows;
    vd_mask nonzero = {0};
    for (size_t i = 0; i < n; i++)
        nonzero |= (vd_mask)(inputs[i] != 0.0);
    table->columns[j].input = inputs[n];
    table->columns[j].length = lane_dot(inputs, inputs, n);
    table->twins[j] = (column_twin){vd_splat((double)j), vd_keep(nonzero, vd_splat(1))};
}

/* Scratch for building tables of up to `width` columns. */
typedef struct {
    size_t width;
    vd *inputs;
    vd_mask *masks;
} table_builder;

static table_builder new_builder(const rn_published_study *const study, const size_t width,
                                 const rn_context *const context)
{
    return (table_builder){width, RN_NEW(context, vd, (study->largest_class + 1) * width),
                           RN_NEW(context, vd_mask, 2 * study->largest_class)};
}

/* Room for the first `depth` rows of the Gram matrix. */
static lane_table new_table(const size_t width, const size_t depth, const size_t n_rows,
                            const rn_context *const context)
{
    const bool may_be_wide = n_rows <= MOST_WIDE_ROWS;
    return (lane_table){.gram = RN_NEW(context, vd, gram_row(width, depth) + width),
                        .columns = RN_NEW(context, column_summary, width),
                        .twins = RN_NEW(context, column_twin, width),
                        .inputs = may_be_wide ? RN_NEW(context, vd, (n_rows + 1) * width) : NULL};
}

/* Describes `count` columns, and the products of the first `depth` with all later ones. */
static void build_table(lane_table *const table, lane_folds folds, const int *const markers,
                        const size_t count, const size_t depth, const table_builder *const builder)
{
    const size_t n = folds.members->size;
    vd *const inputs = table->inputs != NULL ? table->inputs : builder->inputs;
    folds.training = builder->masks;
    folds.distinct = builder->masks + n;
    mark_folds(&folds, table);
    vd longest = {0};
    for (size_t j = 0; j < count; j++) {
        if (markers[j] == UNUSED)
            continue;
        vd *const column = inputs + j * (n + 1);
        read_column(&folds, markers[j], column);
        summarise_column(table, j, column);
        const vd length = table->columns[j].length, nearly = length * (1 - 1e-11);
        longest = vd_max(length, longest);
        for (size_t a = 0; a < j && a < depth; a++) {
            const vd product = lane_dot(inputs + a * (n + 1), column, n);
            table->gram[gram_row(builder->width, a) + j] = product;
            if (vd_less_bits(nearly * table->columns[a].length, product * product) != 0)
                match_twin(table, inputs, a, j, product);
        }
    }
    for (size_t j = 0; j < count; j++)
        table->columns[j].guard = vd_max(table->columns[j].length, longest * (4 * table->rounding));
}
