#include "network/rewiring.h"

#include <math.h>
#include <string.h>

#include "common/simd/rounding.h"
#include "common/threads.h"
#include "network/simd/rewiring.h"

/* Work is counted in products; the statistic costs about as much as EXTRA_PER_CLASS more samples.
 */
enum { EXTRA_PER_CLASS = 16, WORK_PER_BATCH = 1 << 30, WORK_WORTH_THREADS = 1 << 20 };
enum { SCORES_PER_BATCH = 1 << 23 };

/* Each thread's own memory. */
typedef struct {
    int *counts;
    double *scores;
    float *correlations, *statistics;
    uint64_t *bins;
} workspace;

struct rn_rewiring_scan {
    const rn_context *context;
    const rn_ranked *ranked;
    size_t begin, end;
    size_t padded; /* markers, with room for a tile that starts at the last panel */
    double length; /* of a marker's packed scores, so that their products come out damped */
    float **packed, *weights;
    workspace *workspaces;
    size_t n_bins; /* that the workspaces have room for */
};

typedef struct {
    const rn_rewiring_scan *scan;
    const float *statistics;
    size_t first, second; /* the markers of its first row and column */
    size_t thread;
} tile;

typedef void tile_visitor(const tile *cells, void *state);

rn_rewiring_scan *rn_new_rewiring_scan(const rn_context *const context,
                                       const rn_ranked *const ranked, const size_t begin,
                                       const size_t end, const double damping)
{
    const size_t padded = rn_round_up(ranked->n_markers, RN_PANEL) + RN_TILE_WIDTH;
    rn_rewiring_scan *const scan = RN_NEW(context, rn_rewiring_scan, 1);
    *scan = (rn_rewiring_scan){.context = context,
                               .ranked = ranked,
                               .begin = begin,
                               .end = end,
                               .padded = padded,
                               .length = sqrt(damping),
                               .packed = RN_NEW(context, float *, ranked->n_classes),
                               .weights = RN_NEW(context, float, (ranked->n_classes * padded)),
                               .workspaces = RN_NEW(context, workspace, (size_t)context->threads)};
    for (size_t g = 0; g < ranked->n_classes; g++)
        scan->packed[g] = RN_NEW(context, float, (ranked->classes[g].size * padded));
    for (int thread = 0; thread < context->threads; thread++)
        scan->workspaces[thread] =
            (workspace){.counts = RN_NEW(context, int, ranked->n_samples + 1),
                        .scores = RN_NEW(context, double, ranked->n_samples),
                        .correlations = RN_NEW(context, float, (ranked->n_classes * RN_TILE_CELLS)),
                        .statistics = RN_NEW(context, float, RN_TILE_CELLS)};
    return scan;
}

static void pack_marker(const rn_rewiring_scan *const scan, const size_t marker)
{
    const workspace *const own = &scan->workspaces[rn_thread_number()];
    for (size_t g = 0; g < scan->ranked->n_classes; g++) {
        const rn_class *const group = &scan->ranked->classes[g];
        const double squares =
            rn_class_scores(scan->ranked, group, marker, own->counts, own->scores);
        const double scale = squares > 0 ? scan->length / sqrt(squares) : 0;
        float *const column = scan->packed[g] + rn_packed_at(group->size, 0, marker);
        for (size_t i = 0; i < group->size; i++)
            column[i * RN_PANEL] = (float)(own->scores[i] * scale);
        scan->weights[g * scan->padded + marker] = (float)rn_marker_weight(group, squares);
    }
}

static void pack_markers(const rn_rewiring_scan *const scan, const bool threaded)
{
    const rn_ranked *const ranked = scan->ranked;
    const int threads = threaded ? scan->context->threads : 1;
    const size_t batch = (size_t)threads + SCORES_PER_BATCH / ranked->n_samples / ranked->n_classes;
    for (size_t start = scan->begin; start < ranked->n_markers; start += batch) {
        const size_t stop = rn_min_size(start + batch, ranked->n_markers);
        RN_OMP(parallel for num_threads(threads))
        for (size_t marker = start; marker < stop; marker++)
            pack_marker(scan, marker);
        scan->context->poll();
    }
}

/* Visits the tiles that pair one panel of markers with itself and all later markers. */
static void scan_strip(const rn_rewiring_scan *const scan, const size_t first,
                       tile_visitor *const visit, void *const state)
{
    const rn_ranked *const ranked = scan->ranked;
    const rn_isa isa = scan->context->isa;
    const size_t thread = (size_t)rn_thread_number();
    const workspace *const own = &scan->workspaces[thread];
    for (size_t second = first; second < ranked->n_markers; second += RN_TILE_WIDTH) {
        const size_t width =
            rn_min_size(RN_TILE_WIDTH, rn_round_up(ranked->n_markers - second, RN_PANEL));
        for (size_t g = 0; g < ranked->n_classes; g++) {
            const size_t depth = ranked->classes[g].size;
            RN_PICK(isa, rn_products_float)
            (scan->packed[g] + first * depth, RN_PANEL, scan->packed[g] + second * depth, width,
             depth, own->correlations + g * RN_TILE_CELLS, RN_TILE_WIDTH);
        }
        RN_PICK(isa, rn_rewiring_statistics)
        (own->correlations, ranked->n_classes, scan->weights + first, scan->weights + second,
         scan->padded, own->statistics);
        visit(&(tile){scan, own->statistics, first, second, thread}, state);
    }
}

static void scan_tiles(const rn_rewiring_scan *const scan, tile_visitor *const visit,
                       void *const state)
{
    const rn_ranked *const ranked = scan->ranked;
    const size_t strip_work = RN_PANEL * (ranked->n_markers - scan->begin) *
                              (ranked->n_samples + EXTRA_PER_CLASS * ranked->n_classes);
    const bool threaded = strip_work > WORK_WORTH_THREADS;
    const int threads = threaded ? scan->context->threads : 1;
    const size_t batch = RN_PANEL * (size_t)threads * (1 + WORK_PER_BATCH / strip_work);
    pack_markers(scan, threaded);
    for (size_t start = scan->begin / RN_PANEL * RN_PANEL; start < scan->end; start += batch) {
        const size_t stop = rn_min_size(start + batch, scan->end);
        RN_OMP(parallel for num_threads(threads) schedule(dynamic))
        for (size_t first = start; first < stop; first += RN_PANEL)
            scan_strip(scan, first, visit, state);
        scan->context->poll();
    }
}

/* The columns of a tile's row that hold pairs of the scan: from <= column < to. */
typedef struct {
    size_t from, to;
} span;

static span pairs_in_row(const tile *const cells, const size_t row)
{
    const size_t marker = cells->first + row;
    if (marker < cells->scan->begin || marker >= cells->scan->end)
        return (span){0, 0};
    return (span){marker < cells->second ? 0 : marker + 1 - cells->second,
                  rn_min_size(RN_TILE_WIDTH, cells->scan->ranked->n_markers - cells->second)};
}

typedef void pair_visitor(rn_pair pair, void *state);

/* Visits the tile's pairs that reach the floor of their row or of their column. */
static inline void visit_pairs_reaching(const tile *const cells, const float *const row_floors,
                                        const float *const column_floors, pair_visitor *const visit,
                                        void *const state)
{
    uint64_t reached[RN_PANEL];
    RN_PICK(cells->scan->context->isa, rn_cells_reaching)
    (cells->statistics, row_floors, column_floors, reached);
    for (size_t i = 0; i < RN_PANEL; i++) {
        for (uint64_t bits = reached[i]; bits != 0; bits &= bits - 1) {
            const size_t j = (size_t)__builtin_ctzll(bits);
            const span pairs = pairs_in_row(cells, i);
            if (j >= pairs.from && j < pairs.to)
                visit((rn_pair){.score = cells->statistics[i * RN_TILE_WIDTH + j],
                                .first = (int32_t)(cells->first + i),
                                .second = (int32_t)(cells->second + j)},
                      state);
        }
    }
}

static void keep_pair(const rn_pair pair, void *const keeper)
{
    rn_offer_pair(keeper, pair);
}

static void keep_tile(const tile *const cells, void *const keepers)
{
    rn_best_pairs *const keeper = (rn_best_pairs *)keepers + cells->thread;
    float floors[RN_TILE_WIDTH];
    for (size_t j = 0; j < RN_TILE_WIDTH; j++)
        floors[j] = (float)keeper->floor;
    visit_pairs_reaching(cells, floors, floors, keep_pair, keeper);
}

void rn_keep_rewired_pairs(rn_rewiring_scan *const scan, rn_best_pairs *const keepers)
{
    scan_tiles(scan, keep_tile, keepers);
}

typedef struct {
    float per_unit, last;
} binning;

static void count_tile(const tile *const cells, void *const state)
{
    const binning *const scale = state;
    uint64_t *const counts = cells->scan->workspaces[cells->thread].bins;
    int32_t bins[RN_TILE_CELLS];
    RN_PICK(cells->scan->context->isa, rn_bin_cells)
    (cells->statistics, scale->per_unit, scale->last, bins);
    for (size_t i = 0; i < RN_PANEL; i++) {
        const span pairs = pairs_in_row(cells, i);
        for (size_t j = pairs.from; j < pairs.to; j++)
            counts[bins[i * RN_TILE_WIDTH + j]]++;
    }
}

void rn_count_rewired_pairs(rn_rewiring_scan *const scan, const double bins_per_unit,
                            const size_t n_bins, double *const counts)
{
    const int threads = scan->context->threads;
    for (int thread = 0; thread < threads && n_bins > scan->n_bins; thread++)
        scan->workspaces[thread].bins = RN_NEW(scan->context, uint64_t, n_bins);
    scan->n_bins = rn_max_size(scan->n_bins, n_bins);
    scan_tiles(scan, count_tile, &(binning){(float)bins_per_unit, (float)(n_bins - 1)});
    memset(counts, 0, n_bins * sizeof(double));
    for (int thread = 0; thread < threads; thread++) {
        uint64_t *const bins = scan->workspaces[thread].bins;
        for (size_t bin = 0; bin < n_bins; bin++)
            counts[bin] += (double)bins[bin];
        memset(bins, 0, n_bins * sizeof(uint64_t));
    }
}

typedef struct {
    float *statistic;
    int *partner;
} partners;

/* Ties go to the earlier partner. No partner comes before -1, so a statistic of zero names none. */
static void propose(const partners *const best, const size_t marker, const int partner,
                    const float statistic)
{
    if (statistic > best->statistic[marker] ||
        (statistic == best->statistic[marker] && partner < best->partner[marker])) {
        best->statistic[marker] = statistic;
        best->partner[marker] = partner;
    }
}

static void propose_pair(const rn_pair pair, void *const best)
{
    propose(best, (size_t)pair.first, pair.second, (float)pair.score);
    propose(best, (size_t)pair.second, pair.first, (float)pair.score);
}

static void propose_tile(const tile *const cells, void *const by_thread)
{
    partners *const best = (partners *)by_thread + cells->thread;
    visit_pairs_reaching(cells, best->statistic + cells->first, best->statistic + cells->second,
                         propose_pair, best);
}

void rn_find_rewired_partners(rn_rewiring_scan *const scan, double *const statistic,
                              int *const partner)
{
    const rn_context *const context = scan->context;
    const size_t n_markers = scan->ranked->n_markers;
    partners *const best = RN_NEW(context, partners, (size_t)context->threads);
    for (int thread = 0; thread < context->threads; thread++) {
        best[thread] =
            (partners){RN_NEW(context, float, scan->padded), RN_NEW(context, int, n_markers)};
        for (size_t marker = 0; marker < n_markers; marker++)
            best[thread].partner[marker] = -1;
    }
    scan_tiles(scan, propose_tile, best);
    for (size_t marker = 0; marker < n_markers; marker++) {
        for (int thread = 1; thread < context->threads; thread++)
            propose(best, marker, best[thread].partner[marker], best[thread].statistic[marker]);
        statistic[marker] = best->statistic[marker];
        partner[marker] = best->partner[marker];
    }
}
