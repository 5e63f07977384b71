#ifndef RN_CLASSIFY_SEPARATION_H
#define RN_CLASSIFY_SEPARATION_H

#include "classify/moments.h"

/* How far apart a set of markers puts the classes, from adaptive moments. It is steadier than a
 * leave-one-out score, so it orders the candidates and has the last word on a panel. The formulas
 * are on the help page of panel_selection. Markers are positions in the moments, from 0. */

/* Fills `order` with n_wanted <= n_markers markers: the first n_forced, then each time the one
 * that adds most separation by level (the earlier on a tie). */
void rn_select_forward(const rn_context *context, const rn_moments *moments, size_t n_forced,
                       size_t n_wanted, int *order);

typedef struct {
    double overlap;      /* lower is better */
    double wiring_share; /* from 0 to 1: how much of the separation comes from the covariances */
} rn_separation;

/* Doubles of scratch that rn_separate() needs for a panel of `size` markers. */
size_t rn_separation_scratch(const rn_moments *moments, size_t size);

/* `partner` is NULL, or has for each marker of the moments the one with which it is significantly
 * rewired; itself, if its spread differs significantly; or else n_markers. */
rn_separation rn_separate(const rn_context *context, const rn_moments *moments, const int *partner,
                          const int *markers, size_t size, double *scratch);

#endif
