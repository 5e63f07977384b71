/* Part of published_search.c: lays the samples out in lanes, the hardest first. */

/* Panels tried at random to find the hardest samples. */
enum { PILOT_PANELS = 96 };

/* Puts the samples in lanes, in this order, and builds the shared tables. */
static void lay_out(search_model *const model, const int *const order, const int *const markers,
                    const table_builder *const builder, const rn_context *const context)
{
    for (size_t block = 0; block < model->n_blocks; block++) {
        fill_block(&model->blocks[block], &model->study, order + block * VD_LANES,
                   model->study.n_samples - block * VD_LANES);
        if (model->tables == NULL)
            continue;
        build_tables(model, block, model->tables + block * model->study.n_classes, markers,
                     model->width, model->width, builder);
        context->poll();
    }
}

/* A panel of the largest size, with each choice of its free markers equally likely. */
static void draw_panel(const search_model *const model, lane_panel *const panel,
                       rn_random *const random)
{
    const rn_search_problem *const problem = model->problem;
    for (size_t marker = 0, size = 0; size < problem->max_size; marker++) {
        const double left = (double)(problem->n_markers - marker);
        if (marker < problem->n_included ||
            rn_random_uniform(random) * left < (double)(problem->max_size - size))
            set_marker(model, panel, size++, marker);
    }
}

typedef struct {
    double loss;
    int sample;
} sample_record;

static int hardest_first(const void *const first, const void *const second)
{
    const sample_record *const a = first, *const b = second;
    return a->loss != b->loss ? (a->loss < b->loss ? 1 : -1) : a->sample - b->sample;
}

/* Panels are abandoned sooner if the samples that cost most come first. The samples must be laid
 * out in their own order. */
static void order_by_difficulty(const search_model *const model, int *const order,
                                const rn_context *const context)
{
    const size_t n = model->study.n_samples;
    search_workspace *const work = new_workspace(model, context);
    sample_record *const records = RN_NEW(context, sample_record, model->n_blocks * VD_LANES);
    rn_random random = rn_random_stream(0, 0);
    for (int trial = 0; trial < PILOT_PANELS; trial++) {
        draw_panel(model, &work->panel, &random);
        for (size_t block = 0; block < model->n_blocks; block++) {
            const uint32_t wrong =
                judge_panel(model, work, block, &work->panel, model->problem->max_size).wrong;
            for (size_t lane = 0; lane < VD_LANES; lane++)
                records[block * VD_LANES + lane].loss +=
                    model->blocks[block].loss[wrong & 1U << lane];
        }
        context->poll();
    }
    for (size_t i = 0; i < n; i++)
        records[i].sample = (int)i;
    qsort(records, n, sizeof *records, hardest_first);
    for (size_t i = 0; i < n; i++)
        order[i] = records[i].sample;
}

static rn_published_study study_of(const rn_search_problem *const problem,
                                   const rn_context *const context)
{
    int *const group_of = RN_NEW(context, int, problem->n_samples);
    for (size_t group = 0; group < problem->n_groups; group++)
        for (size_t i = problem->group_start[group]; i < problem->group_start[group + 1]; i++)
            group_of[i] = (int)group;
    rn_published_study study = {.values = problem->values,
                                .n_samples = problem->n_samples,
                                .n_classes = problem->n_classes,
                                .class_of = problem->class_of,
                                .group_of = group_of};
    rn_list_classes(&study, context);
    return study;
}

static int *count_from(const int first, const size_t length, const rn_context *const context)
{
    int *const numbers = RN_NEW(context, int, length);
    for (size_t i = 0; i < length; i++)
        numbers[i] = first + (int)i;
    return numbers;
}

/* Ordering the samples means building the tables twice, which a small search does not repay. */
static bool ordering_pays(const search_model *const model)
{
    const rn_search_problem *const problem = model->problem;
    const double n_panels = rn_count_subsets(problem, problem->n_markers - problem->n_included,
                                             problem->max_size - problem->n_included);
    const double width = (double)model->width;
    return n_panels > 50 * PILOT_PANELS + (double)problem->n_samples * width * (1 + width / 50);
}

static const void *prepare(const rn_search_problem *const problem, const double beta,
                           const rn_context *const context)
{
    search_model *const model = RN_NEW(context, search_model, 1);
    model->problem = problem;
    model->study = study_of(problem, context);
    model->settings = (rn_published_model){isnan(beta) ? 0 : beta, problem->bias, context->isa};
    model->n_ones = problem->bias;
    model->n_blocks = (problem->n_samples + VD_LANES - 1) / VD_LANES;
    model->blocks = RN_NEW(context, lane_block, model->n_blocks);
    model->width = MOST_COLUMNS + BROOD;
    table_builder builder = {0};
    if (rn_published_tables_fit(problem->n_samples, problem->n_classes, problem->n_markers,
                                problem->n_betas)) {
        model->width = problem->n_markers + model->n_ones;
        model->tables = new_tables(model, model->n_blocks, model->width, context);
        builder = new_builder(&model->study, model->width, context);
    }
    const int *const markers = count_from(problem->bias ? ONES : 0, model->width, context);
    int *const order = count_from(0, problem->n_samples, context);
    lay_out(model, order, markers, &builder, context);
    if (ordering_pays(model)) {
        order_by_difficulty(model, order, context);
        lay_out(model, order, markers, &builder, context);
    }
    return model;
}
