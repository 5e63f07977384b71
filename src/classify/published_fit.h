#ifndef RN_CLASSIFY_PUBLISHED_FIT_H
#define RN_CLASSIFY_PUBLISHED_FIT_H

/* One class's network in the published classifiers, and a sample's energy under it. Only
 * rn_new_fitter() allocates; the rest may be called from any thread. */

#include "classify/published_solve.h"
#include "common/submatrix.h"

typedef struct {
    double beta; /* the sigmoid's steepness, or 0 for the linear method */
    bool bias;
    rn_isa isa;
} rn_published_model;

typedef struct {
    size_t size;
    double *coefficients;   /* size by size + 1, column-major: A, and then B */
    double *centre, *scale; /* 0 and 1 for the linear method */
} rn_published_network;

/* One thread's scratch. */
typedef struct {
    rn_solver *solver;
    double *inputs;
} rn_fitter;

rn_fitter rn_new_fitter(const rn_context *context, size_t most_rows, size_t most_markers);

/* Sets the network's size and fills its arrays, from one row or more. The scale of a constant
 * column is 0. */
void rn_published_fit(rn_published_model model, const rn_submatrix *training,
                      const rn_fitter *fitter, rn_published_network *network);

/* |A v + B - v|^2 / 2. `sample` holds the markers' values, and is overwritten with v. */
double rn_published_energy(rn_published_model model, const rn_published_network *network,
                           double *sample);

#endif
