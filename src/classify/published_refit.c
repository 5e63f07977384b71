#include "common/simd/rounding.h"

#include <math.h>

#include "classify/published_refit.h"
#include "common/threads.h"

enum { NO_GROUP = -1, NOT_FITTED = -2 };

/* Sums of whole numbers are exact up to here, and distinct ones give distinct scores. */
static const double MOST_WEIGHT = 0x1p50;

typedef struct {
    rn_published_network network;
    int without; /* the group that was left out */
} kept_network;

struct rn_refit {
    const rn_published_study *study;
    rn_published_model model;
    rn_submatrix training;
    int *rows;
    double *sample;
    rn_fitter fitter;
    kept_network *whole, *reduced; /* for each class */
};

static double common_divisor(const double a, const double b)
{
    return b == 0 ? a : common_divisor(b, fmod(a, b));
}

/* Each class weighs the least common multiple of the sizes. Where that is too large, weights are
 * rounded, and scores tie when their counts of errors do. */
static double class_weight(const rn_published_class *const classes, const size_t n_classes)
{
    const double most = floor(MOST_WEIGHT / (double)n_classes);
    double multiple = 1;
    for (size_t g = 0; g < n_classes && multiple < most; g++) {
        const double size = fmax((double)classes[g].size, 1);
        multiple *= size / common_divisor(multiple, size);
    }
    return fmin(multiple, most);
}

void rn_list_classes(rn_published_study *const study, const rn_context *const context)
{
    rn_published_class *const classes = RN_NEW(context, rn_published_class, study->n_classes);
    int *samples = RN_NEW(context, int, study->n_samples);
    study->largest_class = 0;
    for (size_t g = 0; g < study->n_classes; g++) {
        classes[g].samples = samples;
        for (size_t i = 0; i < study->n_samples; i++)
            if ((size_t)study->class_of[i] == g)
                samples[classes[g].size++] = (int)i;
        samples += classes[g].size;
        study->largest_class = rn_max_size(study->largest_class, classes[g].size);
    }
    const double weight = class_weight(classes, study->n_classes);
    study->total_weight = 0;
    for (size_t g = 0; g < study->n_classes; g++) {
        classes[g].weight = floor(weight / fmax((double)classes[g].size, 1));
        study->total_weight += classes[g].weight * (double)classes[g].size;
    }
    study->classes = classes;
}

static kept_network *new_networks(const size_t count, const size_t size,
                                  const rn_context *const context)
{
    kept_network *const kept = RN_NEW(context, kept_network, count);
    for (size_t g = 0; g < count; g++) {
        kept[g].network.coefficients = RN_NEW(context, double, (size + 1) * size);
        kept[g].network.centre = RN_NEW(context, double, size);
        kept[g].network.scale = RN_NEW(context, double, size);
    }
    return kept;
}

rn_refit *rn_new_refit(const rn_published_study *const study, const size_t most_markers,
                       const rn_context *const context)
{
    rn_refit *const refit = RN_NEW(context, rn_refit, 1);
    refit->study = study;
    refit->rows = RN_NEW(context, int, study->largest_class);
    refit->training =
        (rn_submatrix){.values = study->values, .stride = study->n_samples, .rows = refit->rows};
    refit->sample = RN_NEW(context, double, most_markers);
    refit->fitter = rn_new_fitter(context, study->largest_class, most_markers);
    refit->whole = new_networks(study->n_classes, most_markers, context);
    refit->reduced = new_networks(study->n_classes, most_markers, context);
    return refit;
}

void rn_refit_panel(rn_refit *const refit, const rn_published_model model, const int *const markers,
                    const size_t size)
{
    refit->model = model;
    refit->training.columns = markers;
    refit->training.n_columns = size;
    for (size_t g = 0; g < refit->study->n_classes; g++)
        refit->whole[g].without = refit->reduced[g].without = NOT_FITTED;
}

/* NULL if the group is all of the class. */
static const rn_published_network *network_without(rn_refit *const refit, const size_t g,
                                                   const int group)
{
    const rn_published_class *const members = &refit->study->classes[g];
    size_t n_rows = 0;
    for (size_t i = 0; i < members->size; i++)
        if (refit->study->group_of[members->samples[i]] != group)
            refit->rows[n_rows++] = members->samples[i];
    if (n_rows == 0)
        return NULL;
    const int without = n_rows == members->size ? NO_GROUP : group;
    kept_network *const kept = without == NO_GROUP ? &refit->whole[g] : &refit->reduced[g];
    if (kept->without != without) {
        refit->training.n_rows = n_rows;
        rn_published_fit(refit->model, &refit->training, &refit->fitter, &kept->network);
        kept->without = without;
    }
    return &kept->network;
}

double rn_refit_loss(rn_refit *const refit, const size_t sample)
{
    const rn_published_study *const study = refit->study;
    const rn_submatrix *const panel = &refit->training;
    size_t predicted = 0;
    double lowest = INFINITY;
    for (size_t g = 0; g < study->n_classes; g++) {
        const rn_published_network *const network =
            network_without(refit, g, study->group_of[sample]);
        if (network == NULL)
            continue;
        for (size_t j = 0; j < panel->n_columns; j++)
            refit->sample[j] = panel->values[(size_t)panel->columns[j] * panel->stride + sample];
        const double energy = rn_published_energy(refit->model, network, refit->sample);
        if (energy < lowest) {
            lowest = energy;
            predicted = g;
        }
    }
    const size_t truth = (size_t)study->class_of[sample];
    return predicted == truth ? 0 : study->classes[truth].weight;
}

/* Neighbouring samples stay on one thread, which then fits their group's networks once. */
static double total_loss(const rn_published_study *const study, rn_refit *const *const refits,
                         const size_t batch, const rn_context *const context)
{
    double loss = 0;
    for (size_t first = 0; first < study->n_samples; first += batch) {
        const size_t last = rn_min_size(first + batch, study->n_samples);
        RN_OMP(parallel for num_threads(context->threads) schedule(static) reduction(+ : loss))
        for (size_t sample = first; sample < last; sample++)
            loss += rn_refit_loss(refits[rn_thread_number()], sample);
        context->poll();
    }
    return loss;
}

void rn_refit_scores(const rn_published_study *const study, const size_t size,
                     const rn_published_model *const models, const size_t n_models,
                     const rn_context *const context, double *const scores)
{
    const size_t threads = (size_t)context->threads;
    const double fit_cost = (double)study->largest_class * (double)size * (double)size;
    const size_t batch = threads * (size_t)ceil(5e7 / fit_cost);
    int *const markers = RN_NEW(context, int, size);
    for (size_t j = 0; j < size; j++)
        markers[j] = (int)j;
    rn_refit **const refits = RN_NEW(context, rn_refit *, threads);
    for (size_t thread = 0; thread < threads; thread++)
        refits[thread] = rn_new_refit(study, size, context);
    for (size_t i = 0; i < n_models; i++) {
        for (size_t thread = 0; thread < threads; thread++)
            rn_refit_panel(refits[thread], models[i], markers, size);
        scores[i] = total_loss(study, refits, batch, context) / study->total_weight;
    }
}
