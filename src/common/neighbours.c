#include "common/simd/rounding.h"

#include <math.h>

#include "common/neighbours.h"
#include "common/threads.h"

static double squared_distance(const double *const a, const double *const b, const size_t n)
{
    double sums[4] = {0, 0, 0, 0};
    size_t i = 0;
    for (; i + 4 <= n; i += 4)
        for (size_t lane = 0; lane < 4; lane++)
            sums[lane] += (a[i + lane] - b[i + lane]) * (a[i + lane] - b[i + lane]);
    double sum = (sums[0] + sums[1]) + (sums[2] + sums[3]);
    for (; i < n; i++)
        sum += (a[i] - b[i]) * (a[i] - b[i]);
    return sum;
}

static void find_nearest(const rn_points *const points, const size_t probe, const size_t n_nearest,
                         int *const nearest, double *const distances)
{
    const size_t n = points->n_dimensions;
    for (size_t k = 0; k < n_nearest; k++) {
        distances[k] = INFINITY;
        nearest[k] = (int)probe + 1;
    }
    for (size_t other = 0; other < points->n_points; other++) {
        const double distance =
            squared_distance(points->values + probe * n, points->values + other * n, n);
        if (other == probe || !(distance < distances[n_nearest - 1]))
            continue;
        size_t k = n_nearest - 1;
        for (; k > 0 && distance < distances[k - 1]; k--) {
            distances[k] = distances[k - 1];
            nearest[k] = nearest[k - 1];
        }
        distances[k] = distance;
        nearest[k] = (int)other + 1;
    }
}

void rn_nearest_points(const rn_context *const context, const rn_points *const points,
                       const int *const probes, const size_t n_probes, const size_t n_nearest,
                       int *const nearest, double *const distances)
{
    const size_t batch =
        (size_t)context->threads * (1 + 50000000 / (points->n_points * points->n_dimensions + 1));
    for (size_t start = 0; start < n_probes && n_nearest > 0; start += batch) {
        const size_t end = rn_min_size(start + batch, n_probes);
        RN_OMP(parallel for num_threads(context->threads))
        for (size_t p = start; p < end; p++)
            find_nearest(points, (size_t)probes[p], n_nearest, nearest + p * n_nearest,
                         distances + p * n_nearest);
        context->poll();
    }
}
