#include "network/regulators.h"

#include <math.h>

#include "common/simd/products.h"
#include "common/simd/rounding.h"
#include "common/threads.h"

enum { LANES = RN_MOST_DOUBLES, MEMBERS = RN_SHORTLIST + 1, SLAB_ROWS = 128 };
static const size_t no_slot = SIZE_MAX;
/* Keeps the correlations of duplicated genes positive definite. */
static const double jitter = 1e-6;
/* Does the same for correlations that were summed in single precision. */
static const double given_shrinkage = 0.999;
static const double impossible = -1e4;

typedef struct {
    const rn_regulator_model *model;
    rn_isa isa;
    rn_target_block *blocks;
    rn_set_workspace *workspaces;
    size_t *reverse; /* for each slot, that of the opposite edge */
    double *log_prior, *log_evidence;
    double *log_rival; /* log(1 + the odds of the opposite edge) */
    bool first_round;
} beliefs;

/* Gathers the shortlists of two targets into one panel, and takes its product with itself. */
static void correlate_two_targets(const beliefs *const b, const size_t first_target)
{
    const rn_regulator_model *const model = b->model;
    const size_t n_targets = rn_min_size(2, model->n_genes - first_target);
    rn_target_block *const block = b->blocks + first_target / LANES;
    for (size_t start = 0; start < model->n_samples; start += SLAB_ROWS) {
        const size_t depth = rn_min_size(SLAB_ROWS, model->n_samples - start);
        double panel[SLAB_ROWS * RN_PANEL] = {0}, product[RN_PANEL * RN_PANEL];
        for (size_t column = 0; column < n_targets * MEMBERS; column++) {
            const size_t target = first_target + column / MEMBERS, a = column % MEMBERS;
            const int gene =
                a < RN_SHORTLIST ? model->shortlists[target * RN_SHORTLIST + a] : (int)target;
            for (size_t k = 0; gene >= 0 && k < depth; k++)
                panel[k * RN_PANEL + column] =
                    model->scores[(size_t)gene * model->n_samples + start + k];
        }
        RN_PICK(b->isa, rn_products_double)
        (panel, RN_PANEL, panel, RN_PANEL, depth, product, RN_PANEL);
        for (size_t t = 0; t < n_targets; t++)
            for (size_t i = 0; i < MEMBERS; i++)
                for (size_t j = i + 1; j < MEMBERS; j++)
                    block->correlations[i][j][first_target % LANES + t] +=
                        product[(t * MEMBERS + i) * RN_PANEL + t * MEMBERS + j];
    }
}

static void look_up_target(const beliefs *const b, const size_t target)
{
    const int *const genes = b->model->shortlists + target * RN_SHORTLIST;
    for (size_t j = 1; j < MEMBERS; j++) {
        const int gene = j < RN_SHORTLIST ? genes[j] : (int)target;
        for (size_t i = 0; gene >= 0 && i < j && genes[i] >= 0; i++)
            b->blocks[target / LANES].correlations[i][j][target % LANES] =
                given_shrinkage *
                b->model->scores[(size_t)gene * b->model->n_samples + (size_t)genes[i]];
    }
}

static size_t find_slot(const int *const shortlists, const int gene, const size_t target)
{
    for (size_t slot = target * RN_SHORTLIST; slot < (target + 1) * RN_SHORTLIST; slot++)
        if (shortlists[slot] == gene)
            return slot;
    return no_slot;
}

static void prepare_block(const beliefs *const b, const size_t first, const size_t end)
{
    const int *const shortlists = b->model->shortlists;
    for (size_t a = 0; a < MEMBERS; a++)
        for (size_t lane = 0; lane < LANES; lane++)
            b->blocks[first / LANES].correlations[a][a][lane] = 1 + jitter;
    for (size_t target = first; target < end; target++)
        if (b->model->are_correlations)
            look_up_target(b, target);
        else if (target % 2 == 0)
            correlate_two_targets(b, target);
    for (size_t slot = first * RN_SHORTLIST; slot < end * RN_SHORTLIST; slot++)
        b->reverse[slot] = shortlists[slot] < 0 ? no_slot
                                                : find_slot(shortlists, (int)(slot / RN_SHORTLIST),
                                                            (size_t)shortlists[slot]);
}

/* Averaging with the round before stops two opposite edges from chasing each other. */
static void weigh_block(const beliefs *const b, const size_t first, const size_t end)
{
    rn_target_block *const block = b->blocks + first / LANES;
    const size_t offset = first * RN_SHORTLIST, n_slots = (end - first) * RN_SHORTLIST;
    for (size_t k = 0; k < n_slots; k++)
        block->log_prior_odds[k % RN_SHORTLIST][k / RN_SHORTLIST] =
            b->model->shortlists[offset + k] < 0
                ? impossible
                : b->log_prior[offset + k] - b->log_rival[offset + k];
    RN_PICK(b->isa, rn_weigh_regulator_sets)
    (block, b->model->df, b->model->g, b->workspaces + rn_thread_number());
    for (size_t k = 0; k < n_slots; k++) {
        const double fresh = block->log_bayes_factors[k % RN_SHORTLIST][k / RN_SHORTLIST];
        b->log_evidence[offset + k] =
            b->first_round ? fresh : (fresh + b->log_evidence[offset + k]) / 2;
    }
}

static void visit_blocks(const rn_context *const context, const beliefs *const b,
                         void (*const visit)(const beliefs *, size_t first, size_t end))
{
    const size_t n_genes = b->model->n_genes, batch = (size_t)context->threads * 64 * LANES;
    for (size_t start = 0; start < n_genes; start += batch) {
        const size_t end = rn_min_size(start + batch, n_genes);
        RN_OMP(parallel for schedule(dynamic) num_threads(context->threads))
        for (size_t first = start; first < end; first += LANES)
            visit(b, first, rn_min_size(first + LANES, end));
        context->poll();
    }
}

static void weigh_rivals(const beliefs *const b, const size_t first, const size_t end)
{
    for (size_t slot = first * RN_SHORTLIST; slot < end * RN_SHORTLIST; slot++) {
        const size_t rival = b->reverse[slot];
        if (rival != no_slot) {
            const double log_odds = b->log_prior[rival] + b->log_evidence[rival];
            b->log_rival[slot] = fmax(log_odds, 0) + log1p(exp(-fabs(log_odds)));
        }
    }
}

/* A regulator's prior odds for one target follow from the targets that it has besides. */
static void update_beliefs(const beliefs *const b, double *const probabilities,
                           double *const out_degree)
{
    const rn_regulator_model *const model = b->model;
    const size_t n_slots = model->n_genes * RN_SHORTLIST;
    /* With one target more for each regulator, these odds have the mean that they started with. */
    const double n_trials = (double)(model->n_genes + model->n_regulators);
    for (size_t gene = 0; gene < model->n_genes; gene++)
        out_degree[gene] = 0;
    for (size_t slot = 0; slot < n_slots; slot++) {
        probabilities[slot] = 0;
        if (model->shortlists[slot] >= 0) {
            probabilities[slot] =
                1 / (1 + exp(b->log_rival[slot] - b->log_prior[slot] - b->log_evidence[slot]));
            out_degree[model->shortlists[slot]] += probabilities[slot];
        }
    }
    for (size_t slot = 0; slot < n_slots; slot++)
        if (model->shortlists[slot] >= 0) {
            const double others = out_degree[model->shortlists[slot]] - probabilities[slot];
            b->log_prior[slot] = log((others + 1) / n_trials) + model->log_odds[slot];
        }
}

void rn_regulator_probabilities(const rn_context *const context,
                                const rn_regulator_model *const model, double *const probabilities)
{
    const size_t n_slots = model->n_genes * RN_SHORTLIST;
    beliefs b = {.model = model,
                 .isa = context->isa,
                 .blocks = RN_NEW(context, rn_target_block, (model->n_genes + LANES - 1) / LANES),
                 .workspaces = RN_NEW(context, rn_set_workspace, (size_t)context->threads),
                 .reverse = RN_NEW(context, size_t, n_slots),
                 .log_prior = RN_NEW(context, double, n_slots),
                 .log_evidence = RN_NEW(context, double, n_slots),
                 .log_rival = RN_NEW(context, double, n_slots)};
    double *const out_degree = RN_NEW(context, double, model->n_genes);
    /* A target is expected to have one regulator. */
    const double log_prior = -log((double)model->n_regulators);
    for (size_t slot = 0; slot < n_slots; slot++)
        b.log_prior[slot] = log_prior + model->log_odds[slot];
    visit_blocks(context, &b, prepare_block);
    for (size_t done = 0; done < model->rounds; done++) {
        b.first_round = done == 0;
        visit_blocks(context, &b, weigh_block);
        visit_blocks(context, &b, weigh_rivals);
        update_beliefs(&b, probabilities, out_degree);
        visit_blocks(context, &b, weigh_rivals);
    }
}
