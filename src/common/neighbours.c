#include "common/neighbours.h"

#include <math.h>

#include "common/simd/products.h"
#include "common/simd/sums.h"
#include "common/threads.h"

enum { LEAST_STEPS_FOR_THREADS = 1 << 21 };

typedef struct {
    size_t length; /* of each probe's list */
    int *points;
    double *distances;
} nearest_lists;

static void offer(const nearest_lists *const lists, const size_t probe, const size_t other,
                  const double distance)
{
    int *const points = lists->points + probe * lists->length;
    double *const distances = lists->distances + probe * lists->length;
    size_t k = lists->length - 1;
    for (; k > 0 && distance < distances[k - 1]; k--) {
        distances[k] = distances[k - 1];
        points[k] = points[k - 1];
    }
    distances[k] = distance;
    points[k] = (int)other + 1;
}

/* Fills the lists of the probes from `first` to before `end`, which fit in one `panel`. */
static void find_nearest(const rn_isa isa, const rn_points *const points, const int *const probes,
                         const size_t first, const size_t end, double *const panel,
                         const nearest_lists *const lists)
{
    const size_t n = points->n_dimensions;
    for (size_t p = first; p < end; p++) {
        for (size_t i = 0; i < n; i++)
            panel[rn_packed_at(n, i, p - first)] = points->values[(size_t)probes[p] * n + i];
        for (size_t k = p * lists->length; k < (p + 1) * lists->length; k++) {
            lists->distances[k] = INFINITY;
            lists->points[k] = probes[p] + 1;
        }
    }
    for (size_t other = 0; other < points->n_points; other++) {
        double distances[RN_PANEL];
        RN_PICK(isa, rn_panel_distances)(panel, points->values + other * n, n, distances);
        for (size_t p = first; p < end; p++)
            if (distances[p - first] < lists->distances[(p + 1) * lists->length - 1] &&
                other != (size_t)probes[p])
                offer(lists, p, other, distances[p - first]);
    }
}

void rn_nearest_points(const rn_context *const context, const rn_points *const points,
                       const int *const probes, const size_t n_probes, const size_t n_nearest,
                       int *const nearest, double *const distances)
{
    const size_t threads = (size_t)context->threads, panel_size = points->n_dimensions * RN_PANEL;
    const size_t batch = threads * RN_PANEL * (1 + 200000000 / (points->n_points * panel_size + 1));
    double *const panels = RN_NEW(context, double, (threads * panel_size));
    nearest_lists lists = {.length = n_nearest};
    lists.points = nearest;
    lists.distances = distances;
    for (size_t start = 0; start < n_probes && n_nearest > 0; start += batch) {
        const size_t end = rn_min_size(start + batch, n_probes);
        RN_OMP(parallel for num_threads(context->threads) if (n_probes * points->n_points * points->n_dimensions >= LEAST_STEPS_FOR_THREADS))
        for (size_t p = start; p < end; p += RN_PANEL)
            find_nearest(context->isa, points, probes, p, rn_min_size(p + RN_PANEL, end),
                         panels + (size_t)rn_thread_number() * panel_size, &lists);
        context->poll();
    }
}
