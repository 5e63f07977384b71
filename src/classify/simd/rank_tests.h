#ifndef RN_CLASSIFY_SIMD_RANK_TESTS_H
#define RN_CLASSIFY_SIMD_RANK_TESTS_H

#include "common/simd/ranks.h"

typedef struct {
    size_t n_rows, n_labellings, n_classes;
    size_t n_distinct;       /* the first classes, whose levels are scored */
    const uint32_t *members; /* n_rows by n_labellings: the labelled rows, in order of class */
    const size_t *sizes;     /* n_classes by n_labellings */
} rn_rank_design;

static inline size_t rn_rank_tests_scratch(const rn_rank_design *const design)
{
    return 2 * design->n_classes * RN_RANK_BLOCK;
}

/* The chi-squares of rn_pool_markers() for a block of ranks. For each labelling come those of the
 * distinct classes' levels and then that of spread: each RN_RANK_BLOCK values, `stride` apart. */
RN_DECLARE_KERNEL(void, rn_rank_tests, const rn_rank_design *design, const double *ranks,
                  double *scratch, double *scores, size_t stride);

#endif
