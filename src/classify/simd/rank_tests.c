#include "classify/simd/rank_tests.h"

#include "common/simd/begin.h"

/* One over the variances of the centred ranks and of their squares, among all rows. */
typedef struct {
    vd of_rank, of_square;
} precisions;

static precisions find_precisions(const double *const ranks, const size_t n_rows)
{
    const double n = (double)n_rows, middle = (n + 1) / 2;
    vd squares = {0}, fourths = {0};
    for (size_t i = 0; i < n_rows; i++) {
        const vd rank = vd_load(ranks + i * RN_RANK_BLOCK) - middle, square = rank * rank;
        squares += square;
        fourths += square * square;
    }
    /* The floor is far below any variance but a constant's, whose statistics are zero anyway. */
    const vd least = vd_splat(0.01);
    return (precisions){(n - 1) / vd_max(squares, least),
                        (n - 1) / vd_max(fourths - squares * squares / n, least)};
}

static void test_labelling(const rn_rank_design *const design, const size_t labelling,
                           const double *const ranks, const precisions *const precision,
                           double *const sums, double *const scores, const size_t stride)
{
    const double middle = ((double)design->n_rows + 1) / 2;
    const uint32_t *member = design->members + labelling * design->n_rows;
    const size_t *const sizes = design->sizes + labelling * design->n_classes;
    vd total = {0}, total_squares = {0};
    double n = 0;
    for (size_t g = 0; g < design->n_classes; g++) {
        vd sum = {0}, squares = {0};
        for (const uint32_t *const end = member + sizes[g]; member < end; member++) {
            const vd rank = vd_load(ranks + (size_t)*member * RN_RANK_BLOCK) - middle;
            sum += rank;
            squares += rank * rank;
        }
        vd_store(sums + 2 * g * VD_LANES, sum);
        vd_store(sums + (2 * g + 1) * VD_LANES, squares);
        total += sum;
        total_squares += squares;
        n += (double)sizes[g];
    }

    vd level = {0}, spread = {0};
    for (size_t g = 0; g < design->n_classes; g++) {
        const double size = (double)sizes[g], weight = 1 / (n * n * fmax(size, 1));
        const vd shift = n * vd_load(sums + 2 * g * VD_LANES) - size * total;
        const vd excess = n * vd_load(sums + (2 * g + 1) * VD_LANES) - size * total_squares;
        const vd of_class = shift * shift * weight * precision->of_rank;
        if (g < design->n_distinct)
            vd_store(scores + g * stride, of_class * (n / fmax(n - size, 1)));
        level += of_class;
        spread += excess * excess * weight * precision->of_square;
    }
    vd_store(scores + design->n_distinct * stride,
             vd_select((vd_mask)(spread > 2 * level), spread, vd_splat(0)));
}

void RN_KERNEL(rn_rank_tests)(const rn_rank_design *const design, const double *const ranks,
                              double *const scratch, double *const scores, const size_t stride)
{
    for (size_t column = 0; column < RN_RANK_BLOCK; column += VD_LANES) {
        const precisions precision = find_precisions(ranks + column, design->n_rows);
        for (size_t l = 0; l < design->n_labellings; l++)
            test_labelling(design, l, ranks + column, &precision, scratch,
                           scores + l * (design->n_distinct + 1) * stride + column, stride);
    }
}

#include "common/simd/end.h"
