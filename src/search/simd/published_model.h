/* Part of published_search.c: what the threads share for one beta, and each thread's scratch. */

enum {
    BROOD = 64, /* children of one parent that are scored together */
    QUEUED_BROODS = 256,
    QUEUED_PANELS = 2048
};

typedef struct {
    const rn_search_problem *problem;
    rn_published_study study;
    rn_published_model settings;
    size_t n_ones, n_blocks;
    lane_block *blocks;
    /* Blocks by classes, over all columns; NULL if too large, and then each brood gets
     * small tables of its own. */
    lane_table *tables;
    size_t width; /* of the tables in use */
} search_model;

/* A panel's markers, and their columns in the tables in use. */
typedef struct {
    int markers[RN_MAX_PANEL];
    column_path path;
} lane_panel;

/* Children of one parent: child i adds marker `first + i`. */
typedef struct {
    uint64_t running; /* a bit for each child whose loss is not above the limit */
    double limit;
    size_t first, place; /* `place` is the first child's among the queued panels */
    size_t depth;        /* columns in the parent */
    size_t shared;       /* how many of them lead the running brood before it too */
    lane_panel parent;
} panel_brood;

typedef struct {
    lane_panel panel; /* where the walk of the tree stands */
    panel_brood *broods;
    size_t n_broods, n_panels; /* in the queue */
    double *losses;            /* for each queued panel */
    uint8_t *doubtful;         /* the lanes left open: blocks by QUEUED_PANELS */
    vd *chains;                /* for each class */
    size_t chain_length;
    lane_table *own_tables;
    table_builder builder;
    rn_refit *refit;
} search_workspace;

static void build_tables(const search_model *const model, const size_t block,
                         lane_table *const tables, const int *const markers, const size_t count,
                         const size_t depth, const table_builder *const builder)
{
    lane_folds folds = {
        .study = &model->study, .block = &model->blocks[block], .beta = model->settings.beta};
    for (size_t g = 0; g < model->study.n_classes; g++) {
        folds.members = &model->study.classes[g];
        build_table(&tables[g], folds, markers, count, depth, builder);
    }
}

static lane_table *new_tables(const search_model *const model, const size_t n_blocks,
                              const size_t depth, const rn_context *const context)
{
    const size_t n_classes = model->study.n_classes;
    lane_table *const tables = RN_NEW(context, lane_table, n_blocks * n_classes);
    for (size_t i = 0; i < n_blocks * n_classes; i++)
        tables[i] =
            new_table(model->width, depth, model->study.classes[i % n_classes].size, context);
    return tables;
}

static void *new_workspace(const void *const shared, const rn_context *const context)
{
    const search_model *const model = shared;
    const size_t most_columns = model->problem->max_size + model->n_ones;
    search_workspace *const work = RN_NEW(context, search_workspace, 1);
    work->panel.path.first_weight = model->settings.bias ? 0 : 1;
    work->broods = RN_NEW(context, panel_brood, QUEUED_BROODS);
    work->losses = RN_NEW(context, double, QUEUED_PANELS);
    work->doubtful = RN_NEW(context, uint8_t, QUEUED_PANELS * model->n_blocks);
    work->chain_length = level_offset(most_columns + 1);
    work->chains = RN_NEW(context, vd, model->study.n_classes * work->chain_length);
    if (model->tables == NULL) {
        work->own_tables = new_tables(model, 1, most_columns, context);
        work->builder = new_builder(&model->study, model->width, context);
    }
    work->refit = rn_new_refit(&model->study, model->problem->max_size, context);
    return work;
}

RN_INLINE void set_marker(const search_model *const model, lane_panel *const panel,
                          const size_t position, const size_t marker)
{
    panel->markers[position] = (int)marker;
    set_column(&panel->path, position + model->n_ones,
               (model->tables != NULL ? marker : position) + model->n_ones, model->width);
}

/* A block's tables for the first `depth` columns of the panel, and for marker `first + i` if bit i
 * of `children` is set. In tables made for the purpose, that is the ith column after the panel. */
RN_INLINE const lane_table *tables_for(const search_model *const model,
                                       search_workspace *const work, const size_t block,
                                       const lane_panel *const panel, const size_t depth,
                                       const size_t first, uint64_t children)
{
    if (model->tables != NULL)
        return model->tables + block * model->study.n_classes;
    int markers[MOST_COLUMNS + BROOD] = {ONES};
    memcpy(markers + model->n_ones, panel->markers, (depth - model->n_ones) * sizeof(int));
    size_t count = depth;
    for (size_t marker = first; children != 0; children >>= 1, marker++)
        markers[count++] = children & 1 ? (int)marker : UNUSED;
    build_tables(model, block, work->own_tables, markers, count, depth, &work->builder);
    return work->own_tables;
}

/* For the panel's first `size` markers. Overwrites the chains. */
static lane_verdict judge_panel(const search_model *const model, search_workspace *const work,
                                const size_t block, const lane_panel *const panel,
                                const size_t size)
{
    const size_t n_columns = size + model->n_ones;
    const lane_table *const tables =
        tables_for(model, work, block, panel, n_columns - 1, (size_t)panel->markers[size - 1], 1);
    return careful_verdict(&model->blocks[block], tables, model->study.n_classes, &panel->path,
                           n_columns, work->chains);
}
