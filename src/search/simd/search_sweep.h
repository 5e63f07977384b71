#ifndef RN_SEARCH_SIMD_SEARCH_SWEEP_H
#define RN_SEARCH_SIMD_SEARCH_SWEEP_H

#include "search/search_filter.h"

/* The children of one panel that add a marker of one word. Their lower bounds come from one step
 * of elimination, whose pivot is the parent's last marker. */
typedef struct {
    uint64_t live;     /* children not yet abandoned */
    uint64_t computed; /* those, and the markers that live descendants need at this level */
    uint32_t pivot;
    uint32_t first_marker; /* of the word */
    uint32_t depth;        /* markers before the pivot */
    uint32_t parent;       /* any family whose pivot is the marker before */
    uint32_t scatters;     /* index of the pivot's scatters with this word */
    uint32_t first_loss;   /* where in `losses` the word's first marker would be */
} rn_family;

/* One task's panels, and one thread's memory for sweeping them. */
typedef struct {
    rn_family *families; /* depth first */
    uint32_t *active;    /* families with anything computed: from first_active to n_families */
    size_t first_active, n_families;
    float *losses; /* each child's bound so far; readable for a vector past the last */
    float limits[RN_MAX_PANEL + 1]; /* by size: a panel above it is abandoned */
    float *scatters;        /* for each index, RN_WORD of each class and then of the total */
    size_t *first_scatters; /* for each pivot */
    uint64_t *needed;       /* words by max_size; what the next level needs of this one */
    size_t max_size;
    void *pairs, *queue; /* for each pair of classes, of the sizes that the traits give */
    void *levels;        /* for each pair, marker and size but the largest */
} rn_sweep;

enum { RN_QUEUE_LENGTH = 2 * RN_WORD, RN_SCATTER_RUN = 32 };

/* The most that the sweep's 2^x is off, relatively. */
#define RN_EXP2_ERROR 8e-5

typedef struct {
    size_t width;
    double estimate_error; /* relative, of reciprocals and their square roots */
    size_t pair_bytes, level_bytes, queue_bytes;
} rn_sweep_traits;

RN_DECLARE_KERNEL(rn_sweep_traits, rn_describe_sweep, void);

/* The scatters of marker i with the later markers of the word that starts at `first_marker`. */
RN_DECLARE_KERNEL(void, rn_word_scatters, const rn_filter *filter, size_t i, size_t first_marker,
                  float *out);

/* Adds up the losses block by block, and leaves live only the panels that stay within limits. */
RN_DECLARE_KERNEL(void, rn_sweep_families, const rn_filter *filter, rn_sweep *sweep);

#endif
