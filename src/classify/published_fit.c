#include "common/simd/rounding.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "classify/published_fit.h"
#include "classify/simd/published_sigmoid.h"

/* A residual this small beside the terms that sum to it is rounding error. Calling it zero lets
 * perfect fits, as of duplicated markers, tie exactly. */
static const double ROUNDING_ERROR = 0x1p-44;

rn_fitter rn_new_fitter(const rn_context *const context, const size_t most_rows,
                        const size_t most_markers)
{
    return (rn_fitter){.solver = rn_new_solver(context, most_rows, most_markers + 1),
                       .inputs = RN_NEW(context, double, (most_markers + 1) * most_rows)};
}

/* Summing differences from the first value makes the mean of a constant exact. */
static double mean_of(const double *const x, const size_t n)
{
    double sum = 0;
    for (size_t i = 1; i < n; i++)
        sum += x[i] - x[0];
    return x[0] + sum / (double)n;
}

static double sd_of(const double *const x, const size_t n, const double mean)
{
    double largest = 0, sum = 0;
    for (size_t i = 0; i < n; i++)
        largest = fabs(x[i] - mean) > largest ? fabs(x[i] - mean) : largest;
    if (largest < DBL_MIN)
        return 0;
    const double shrink = 1 / largest;
    for (size_t i = 0; i < n; i++) {
        const double deviation = (x[i] - mean) * shrink;
        sum += deviation * deviation;
    }
    return largest * sqrt(sum / (double)(n - 1));
}

/* With a scale of zero this is 0 at the centre and infinite elsewhere. */
static double z_score(const double x, const double centre, const double scale)
{
    return x == centre ? 0 : (x - centre) / scale;
}

/* Fills the moments, and `inputs` with the first `n_inputs` rows of what the network sees. */
static void read_training(const rn_published_model model, const rn_submatrix *const training,
                          const size_t n_inputs, double *const inputs,
                          rn_published_network *const network)
{
    const size_t n = training->n_rows;
    for (size_t j = 0; j < training->n_columns; j++) {
        const double *const x = training->values + (size_t)training->columns[j] * training->stride;
        double *const column = inputs + j * n_inputs;
        for (size_t i = 0; i < n; i++)
            column[i] = x[training->rows[i]];
        const double centre = network->centre[j] = model.beta > 0 ? mean_of(column, n) : 0;
        const double scale = network->scale[j] = model.beta > 0 ? sd_of(column, n, centre) : 1;
        for (size_t i = 0; model.beta > 0 && i < n_inputs; i++)
            column[i] = z_score(column[i], centre, scale);
    }
    if (model.beta > 0)
        RN_PICK(model.isa, rn_published_sigmoid)(inputs, n_inputs * network->size, model.beta);
}

void rn_published_fit(const rn_published_model model, const rn_submatrix *const training,
                      const rn_fitter *const fitter, rn_published_network *const network)
{
    const size_t size = network->size = training->n_columns;
    /* Two samples lie equally far from their mean and give one input. Rounding could make them
     * look independent. */
    const size_t n = model.beta > 0 && training->n_rows == 2 ? 1 : training->n_rows;
    read_training(model, training, n, fitter->inputs, network);
    for (size_t i = 0; i < n; i++)
        fitter->inputs[size * n + i] = 1;
    memset(network->coefficients + size * size, 0, size * sizeof(double));
    rn_regress_on_others(fitter->solver, fitter->inputs, n, size + model.bias, size,
                         network->coefficients);
}

double rn_published_energy(const rn_published_model model,
                           const rn_published_network *const network, double *const sample)
{
    const size_t size = network->size;
    if (model.beta > 0) {
        for (size_t j = 0; j < size; j++)
            sample[j] = z_score(sample[j], network->centre[j], network->scale[j]);
        RN_PICK(model.isa, rn_published_sigmoid)(sample, size, model.beta);
    }
    double sum = 0;
    for (size_t i = 0; i < size; i++) {
        const double *const effects = network->coefficients + i, bias = effects[size * size];
        double residual = bias - sample[i], magnitude = fabs(bias) + fabs(sample[i]);
        for (size_t j = 0; j < size; j++) {
            const double term = effects[j * size] * sample[j];
            residual += term;
            magnitude += fabs(term);
        }
        if (!isfinite(magnitude))
            return INFINITY;
        if (fabs(residual) > ROUNDING_ERROR * magnitude)
            sum += residual * residual;
    }
    return sum / 2;
}
