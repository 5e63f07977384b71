#include "common/folds.h"

#include <math.h>

#include "common/simd/rounding.h"

static size_t best_fold(const double *const crowding, const size_t *const sizes,
                        const size_t n_folds)
{
    double least = INFINITY;
    for (size_t fold = 0; fold < n_folds; fold++)
        least = crowding[fold] < least ? crowding[fold] : least;
    size_t best = 0, smallest = SIZE_MAX;
    for (size_t fold = 0; fold < n_folds; fold++)
        if (crowding[fold] <= least * (1 + 1e-9) && sizes[fold] < smallest) {
            best = fold;
            smallest = sizes[fold];
        }
    return best;
}

void rn_deal_folds(const rn_context *const context, const rn_subjects *const subjects,
                   const int *const order, const size_t n_folds, int *const fold_of)
{
    const size_t n = subjects->n_subjects, n_classes = subjects->n_classes;
    double *const class_sizes = RN_NEW(context, double, n_classes);
    double *const filled = RN_NEW(context, double, (n_folds * n_classes));
    double *const crowding = RN_NEW(context, double, n_folds);
    size_t *const sizes = RN_NEW(context, size_t, n_folds);
    for (size_t g = 0; g < n_classes; g++)
        for (size_t s = 0; s < n; s++)
            class_sizes[g] += subjects->counts[g * n + s] > 0;
    for (size_t turn = 0; turn < n; turn++) {
        const int *const counts = subjects->counts + order[turn];
        for (size_t fold = 0; fold < n_folds; fold++) {
            crowding[fold] = 0;
            for (size_t g = 0; g < n_classes; g++)
                if (counts[g * n] > 0)
                    crowding[fold] +=
                        filled[fold * n_classes + g] / (class_sizes[g] * class_sizes[g]);
        }
        const size_t fold = best_fold(crowding, sizes, n_folds);
        for (size_t g = 0; g < n_classes; g++)
            filled[fold * n_classes + g] += counts[g * n] > 0;
        sizes[fold]++;
        fold_of[order[turn]] = (int)fold;
        if (turn % 4096 == 4095)
            context->poll();
    }
}
