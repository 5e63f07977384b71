#include "network/activity.h"

#include <math.h>

#include "common/simd/rounding.h"
#include "common/threads.h"

enum { GENES_PER_POLL = 256, REGULONS_PER_THREAD = 16 };

/* A sum of squares that centring shrinks below this share is rounding error. */
static const double NEGLIGIBLE = 1e-10;

typedef struct {
    const double *values;
    const int *rows;
    size_t length;
} column;

static column column_of(const rn_columns *const x, const size_t j)
{
    if (x->starts == NULL)
        return (column){x->values + j * x->n_rows, NULL, x->n_rows};
    const size_t start = (size_t)x->starts[j];
    return (column){x->values + start, x->rows + start, (size_t)x->starts[j + 1] - start};
}

static size_t row_of(const column *const cells, const size_t k)
{
    return cells->rows == NULL ? k : (size_t)cells->rows[k];
}

void rn_column_levels(const rn_context *const context, const rn_columns *const x,
                      double *const centre, double *const spread, double *const n_zeros)
{
    for (size_t j = 0; j < x->n_columns; j++) {
        const column cells = column_of(x, j);
        const double n_unstored = (double)(x->n_rows - cells.length);
        double n = n_unstored, zeros = n_unstored, sum = 0, last = 0;
        for (size_t k = 0; k < cells.length; k++) {
            if (isnan(cells.values[k]))
                continue;
            last = cells.values[k];
            n++;
            sum += last;
            zeros += last == 0;
        }
        const double mean = n > 0 ? sum / n : 0;
        double squares = n_unstored * mean * mean;
        bool varies = n_unstored > 0 && last != 0;
        for (size_t k = 0; k < cells.length; k++) {
            if (isnan(cells.values[k]))
                continue;
            squares += (cells.values[k] - mean) * (cells.values[k] - mean);
            varies |= cells.values[k] != last;
        }
        centre[j] = mean;
        spread[j] = varies ? sqrt(squares / n) : 0;
        n_zeros[j] = zeros;
        if (j % GENES_PER_POLL == 0)
            context->poll();
    }
}

/* Sums over one sample's measured genes, of the covariate u, the score z and the weight w. Each is
 * kept as a part that all samples share, in which every gene is measured and has the score of an
 * unstored zero, and a correction for each sample. So only stored values cost time. */
typedef struct {
    double n, u, uu, z, zz, zu;
} sample_sums;

typedef struct {
    double w, ww, wu, wz;
} regulon_sums;

static double unstored_score(const rn_columns *const x, const rn_gene_scale *const genes,
                             const size_t gene)
{
    return x->starts == NULL ? 0 : -genes->centre[gene] * genes->scale[gene];
}

static void add_gene(sample_sums *const sums, const double times, const double u, const double z)
{
    sums->n += times;
    sums->u += times * u;
    sums->uu += times * u * u;
    sums->z += times * z;
    sums->zz += times * z * z;
    sums->zu += times * z * u;
}

static const sample_sums *sum_samples(const rn_context *const context, const rn_columns *const x,
                                      const rn_gene_scale *const genes)
{
    sample_sums shared = {0};
    for (size_t gene = 0; gene < x->n_columns; gene++)
        if (genes->scale[gene] > 0)
            add_gene(&shared, 1, genes->covariate[gene], unstored_score(x, genes, gene));
    sample_sums *const sums = RN_NEW(context, sample_sums, x->n_rows);
    for (size_t i = 0; i < x->n_rows; i++)
        sums[i] = shared;
    for (size_t gene = 0; gene < x->n_columns; gene++) {
        const column cells = column_of(x, gene);
        const double centre = genes->centre[gene], scale = genes->scale[gene];
        const double u = genes->covariate[gene], unstored = unstored_score(x, genes, gene);
        for (size_t k = 0; k < cells.length && scale > 0; k++) {
            sample_sums *const own = &sums[row_of(&cells, k)];
            const double z = (cells.values[k] - centre) * scale;
            if (isnan(z)) {
                add_gene(own, -1, u, unstored);
            } else {
                own->z += z - unstored;
                own->zz += z * z - unstored * unstored;
                own->zu += (z - unstored) * u;
            }
        }
        if (gene % GENES_PER_POLL == 0)
            context->poll();
    }
    return sums;
}

static void add_target(regulon_sums *const sums, const double times, const double w, const double u,
                       const double z)
{
    sums->w += times * w;
    sums->ww += times * w * w;
    sums->wu += times * w * u;
    sums->wz += times * w * z;
}

/* `all_squares` is the regulon's sum of squared weights, missing targets included. */
static double t_statistic(const sample_sums *const s, const regulon_sums *const r,
                          const double all_squares)
{
    const double uu = s->uu - s->u * s->u / s->n;
    const double wu = r->wu - r->w * s->u / s->n, zu = s->zu - s->z * s->u / s->n;
    const bool has_covariate = uu > NEGLIGIBLE * s->uu;
    const double per_uu = has_covariate ? 1 / uu : 0, df = s->n - 2 - has_covariate;
    const double ww = r->ww - r->w * r->w / s->n - wu * wu * per_uu;
    const double wz = r->wz - r->w * s->z / s->n - wu * zu * per_uu;
    const double zz = s->zz - s->z * s->z / s->n - zu * zu * per_uu;
    if (!(df >= 1 && ww > NEGLIGIBLE * all_squares && zz > NEGLIGIBLE * s->zz))
        return NAN;
    return wz * sqrt(df / fmax(ww * zz - wz * wz, NEGLIGIBLE * ww * zz));
}

static void score_regulon(const rn_columns *const x, const rn_gene_scale *const genes,
                          const column *const targets, const sample_sums *const samples,
                          regulon_sums *const sums, double *const activity)
{
    regulon_sums shared = {0};
    for (size_t t = 0; t < targets->length; t++) {
        const size_t gene = row_of(targets, t);
        if (genes->scale[gene] > 0)
            add_target(&shared, 1, targets->values[t], genes->covariate[gene],
                       unstored_score(x, genes, gene));
    }
    for (size_t i = 0; i < x->n_rows; i++)
        sums[i] = shared;
    for (size_t t = 0; t < targets->length; t++) {
        const size_t gene = row_of(targets, t);
        const column cells = column_of(x, gene);
        const double w = targets->values[t], unstored = unstored_score(x, genes, gene);
        const double centre = genes->centre[gene], scale = genes->scale[gene];
        for (size_t k = 0; k < cells.length && scale > 0; k++) {
            regulon_sums *const own = &sums[row_of(&cells, k)];
            const double z = (cells.values[k] - centre) * scale;
            if (isnan(z))
                add_target(own, -1, w, genes->covariate[gene], unstored);
            else
                own->wz += w * (z - unstored);
        }
    }
    for (size_t i = 0; i < x->n_rows; i++)
        activity[i] = t_statistic(&samples[i], &sums[i], shared.ww);
}

void rn_regulator_activity(const rn_context *const context, const rn_columns *const x,
                           const rn_gene_scale *const genes, const rn_columns *const regulons,
                           double *const activity)
{
    const size_t n = x->n_rows, batch = REGULONS_PER_THREAD * (size_t)context->threads;
    const sample_sums *const samples = sum_samples(context, x, genes);
    regulon_sums *const scratch = RN_NEW(context, regulon_sums, ((size_t)context->threads * n));
    for (size_t start = 0; start < regulons->n_columns; start += batch) {
        const size_t stop = rn_min_size(start + batch, regulons->n_columns);
        RN_OMP(parallel for num_threads(context->threads) schedule(dynamic))
        for (size_t regulon = start; regulon < stop; regulon++) {
            const column targets = column_of(regulons, regulon);
            score_regulon(x, genes, &targets, samples, scratch + (size_t)rn_thread_number() * n,
                          activity + regulon * n);
        }
        context->poll();
    }
}
