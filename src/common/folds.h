#ifndef RN_COMMON_FOLDS_H
#define RN_COMMON_FOLDS_H

#include "common/context.h"

typedef struct {
    const int *counts; /* n_subjects by n_classes: each one's samples in each class */
    size_t n_subjects, n_classes;
} rn_subjects;

/* Gives the subjects, in this `order`, each to the fold that is least crowded with its classes;
 * among equals to the smallest, and then the first. Subjects and folds count from 0. */
void rn_deal_folds(const rn_context *context, const rn_subjects *subjects, const int *order,
                   size_t n_folds, int *fold_of);

#endif
