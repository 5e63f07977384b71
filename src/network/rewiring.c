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
/* Up to this much work in a labelling, threads take whole labellings, and so never wait for each
 * other within one. Each then needs its own packed scores. */
enum { WORK_FOR_ONE_THREAD = 1 << 28 };

/* Evidence is added up in whole multiples of 1 / EVIDENCE_SCALE, so in any order. */
static const float EVIDENCE_SCALE = 0x1p36F;
/* Far more than the rounding error of a difference of correlations. */
static const double FILTER_MARGIN = 1e-3;

/* Each thread's own memory. */
typedef struct {
    int *counts;
    double *scores;
    const float **next_score; /* for each class */
    float *correlations, *shares, *sums, *statistics, *strengths, *row_totals;
    uint64_t *bins;
    uint64_t *marker_totals; /* RN_N_TOTALS for each marker */
} workspace;

/* A class's markers, packed for products. */
typedef struct {
    float *scores;
    rn_class_gaps gaps;   /* only if values are missing */
    float *untied_scores; /* in rising order */
    float untied_weight;
} packed_class;

/* Where a sample's scores go. */
typedef struct {
    float *row;
    size_t group, depth;
} sample_place;

struct rn_rewiring_scan {
    const rn_context *context;
    const rn_ranked *ranked;
    size_t begin, end;
    size_t padded; /* markers, with room for a tile that starts at the last panel */
    double damping;
    double length; /* of a marker's packed scores, so that their products come out damped */
    packed_class *packed;
    float *weights;
    sample_place *places;
    workspace *workspaces;
};

typedef struct {
    const rn_rewiring_scan *scan;
    const workspace *own; /* has its statistics and strengths */
    size_t first, second; /* the markers of its first row and column */
    size_t width, thread;
} tile;

typedef struct {
    void (*visit)(const tile *cells, void *state);
    void *state;
    const rn_best_pairs *floors; /* NULL, or for each thread the least statistic of interest */
} tile_visitor;

static packed_class new_packed_class(const rn_rewiring_scan *const scan,
                                     const rn_class *const group)
{
    const size_t size = group->size * scan->padded;
    const bool has_gaps = scan->ranked->has_gaps;
    const size_t n_cells = has_gaps ? size : 0, n_markers = has_gaps ? scan->padded : 0;
    const rn_class_gaps gaps = {.n_samples = group->size,
                                .measured = RN_NEW(scan->context, float, n_cells),
                                .rows = RN_NEW(scan->context, uint32_t, n_cells),
                                .n_gaps = RN_NEW(scan->context, uint32_t, n_markers),
                                .sums = RN_NEW(scan->context, float, n_markers),
                                .squares = RN_NEW(scan->context, float, n_markers),
                                .counts = RN_NEW(scan->context, float, n_markers)};
    const packed_class packed = {.scores = RN_NEW(scan->context, float, size),
                                 .gaps = gaps,
                                 .untied_scores = RN_NEW(scan->context, float, group->size),
                                 .untied_weight = (float)rn_untied_marker(group).weight};
    const double scale = group->untied_squares > 0 ? scan->length / sqrt(group->untied_squares) : 0;
    for (size_t i = 0; i < group->size; i++)
        packed.untied_scores[i] =
            (float)((group->cumulative[i + 1] - group->cumulative[i]) * scale);
    return packed;
}

static workspace new_workspace(const rn_context *const context, const rn_ranked *const ranked)
{
    const size_t class_cells = ranked->n_classes * RN_TILE_CELLS;
    return (workspace){
        .counts = RN_NEW(context, int, ranked->n_samples + 1),
        .scores = RN_NEW(context, double, ranked->n_samples),
        .next_score = RN_NEW(context, const float *, ranked->n_classes),
        .correlations = RN_NEW(context, float, class_cells),
        .shares = ranked->has_gaps ? RN_NEW(context, float, class_cells) : NULL,
        .sums = ranked->has_gaps ? RN_NEW(context, float, (size_t)RN_N_SUMS *RN_TILE_CELLS) : NULL,
        .statistics = RN_NEW(context, float, RN_TILE_CELLS),
        .strengths = RN_NEW(context, float, RN_TILE_CELLS),
        .row_totals = RN_NEW(context, float, (size_t)RN_N_TOTALS *RN_TILE_CELLS)};
}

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
                               .damping = damping,
                               .length = ranked->has_gaps ? 1 : sqrt(damping),
                               .packed = RN_NEW(context, packed_class, ranked->n_classes),
                               .weights = RN_NEW(context, float, (ranked->n_classes * padded)),
                               .places = RN_NEW(context, sample_place, ranked->n_samples),
                               .workspaces = RN_NEW(context, workspace, (size_t)context->threads)};
    for (size_t g = 0; g < ranked->n_classes; g++)
        scan->packed[g] = new_packed_class(scan, &ranked->classes[g]);
    for (int thread = 0; thread < context->threads; thread++)
        scan->workspaces[thread] = new_workspace(context, ranked);
    return scan;
}

/* The usual case takes one pass: in the order of their ranks, samples take their class's next
 * score. Returns false for a marker with a tie. */
static bool pack_untied_marker(const rn_rewiring_scan *const scan, const workspace *const own,
                               const size_t marker)
{
    const size_t n = scan->ranked->n_samples;
    const int *const ranks = scan->ranked->ranks + marker * n;
    int *const sample_at = own->counts;
    memset(sample_at, 0, (n + 1) * sizeof(int));
    for (size_t i = 0; i < n; i++) {
        if (sample_at[ranks[i]] != 0)
            return false;
        sample_at[ranks[i]] = (int)i + 1;
    }
    for (size_t g = 0; g < scan->ranked->n_classes; g++) {
        own->next_score[g] = scan->packed[g].untied_scores;
        scan->weights[g * scan->padded + marker] = scan->packed[g].untied_weight;
    }
    for (size_t rank = 1; rank <= n; rank++) {
        const sample_place *const place = &scan->places[sample_at[rank] - 1];
        place->row[rn_packed_at(place->depth, 0, marker)] = *own->next_score[place->group]++;
    }
    return true;
}

static void list_gaps(const packed_class *const packed, const rn_class *const group,
                      const int *const ranks, const size_t marker)
{
    const rn_class_gaps *const gaps = &packed->gaps;
    uint32_t n_gaps = 0;
    double sum = 0, squares = 0;
    for (size_t i = 0; i < group->size; i++) {
        const size_t at = rn_packed_at(group->size, i, marker);
        const bool is_gap = ranks[group->members[i]] == 0;
        gaps->measured[at] = !is_gap;
        gaps->rows[marker * group->size + n_gaps] = (uint32_t)i;
        n_gaps += is_gap;
        sum += (double)packed->scores[at];
        squares += (double)(packed->scores[at] * packed->scores[at]);
    }
    gaps->n_gaps[marker] = n_gaps;
    gaps->sums[marker] = (float)sum;
    gaps->squares[marker] = (float)squares;
    gaps->counts[marker] = (float)(group->size - n_gaps);
}

static void pack_marker(const rn_rewiring_scan *const scan, const size_t marker)
{
    const rn_ranked *const ranked = scan->ranked;
    const workspace *const own = &scan->workspaces[rn_thread_number()];
    if (!ranked->has_gaps && pack_untied_marker(scan, own, marker))
        return;
    for (size_t g = 0; g < ranked->n_classes; g++) {
        const rn_class *const group = &ranked->classes[g];
        const packed_class *const packed = &scan->packed[g];
        const rn_scored_marker scored =
            rn_class_scores(ranked, group, marker, own->counts, own->scores);
        const double scale = scored.squares > 0 ? scan->length / sqrt(scored.squares) : 0;
        const size_t top = rn_packed_at(group->size, 0, marker);
        for (size_t i = 0; i < group->size; i++)
            packed->scores[top + i * RN_PANEL] = (float)(own->scores[i] * scale);
        if (ranked->has_gaps)
            list_gaps(packed, group, ranked->ranks + marker * ranked->n_samples, marker);
        scan->weights[g * scan->padded + marker] = (float)scored.weight;
    }
}

static void pack_markers(const rn_rewiring_scan *const scan, const bool threaded)
{
    const rn_ranked *const ranked = scan->ranked;
    const int threads = threaded ? scan->context->threads : 1;
    for (size_t g = 0; g < ranked->n_classes; g++)
        for (size_t i = 0; i < ranked->classes[g].size; i++)
            scan->places[ranked->classes[g].members[i]] =
                (sample_place){scan->packed[g].scores + i * RN_PANEL, g, ranked->classes[g].size};
    const size_t batch =
        (size_t)threads + SCORES_PER_BATCH / (ranked->n_samples * ranked->n_classes + 1);
    for (size_t start = scan->begin; start < ranked->n_markers; start += batch) {
        const size_t stop = rn_min_size(start + batch, ranked->n_markers);
        RN_OMP(parallel for num_threads(threads))
        for (size_t marker = start; marker < stop; marker++)
            pack_marker(scan, marker);
        scan->context->poll();
    }
}

static rn_class_tiles correlate(const tile *const cells)
{
    const rn_rewiring_scan *const scan = cells->scan;
    const rn_class_tiles tiles = {.n_classes = scan->ranked->n_classes,
                                  .width = cells->width,
                                  .correlations = cells->own->correlations,
                                  .row_weights = scan->weights + cells->first,
                                  .column_weights = scan->weights + cells->second,
                                  .shares = cells->own->shares,
                                  .stride = scan->padded};
    for (size_t g = 0; g < tiles.n_classes; g++) {
        const packed_class *const in = &scan->packed[g];
        const size_t depth = scan->ranked->classes[g].size;
        RN_PICK(scan->context->isa, rn_products_float)
        (in->scores + cells->first * depth, RN_PANEL, in->scores + cells->second * depth,
         cells->width, depth, tiles.correlations + g * RN_TILE_CELLS, RN_TILE_WIDTH);
        if (!scan->ranked->has_gaps)
            continue;
        RN_PICK(scan->context->isa, rn_shared_sums)
        (in->scores, &in->gaps, cells->first, cells->second, cells->width, cells->own->sums);
        RN_PICK(scan->context->isa, rn_shared_correlations)
        (&tiles, g, cells->own->sums, (float)scan->ranked->classes[g].size, (float)scan->damping);
    }
    return tiles;
}

/* A statistic is at most this times the range of its classes' z. It comes nearest when the classes
 * lie at the range's two ends, with their weights split as evenly as they can be. */
static double statistic_per_range(const rn_ranked *const ranked)
{
    double total = 0, largest = 0;
    for (size_t g = 0; g < ranked->n_classes; g++) {
        total += (double)ranked->classes[g].size - 3;
        largest = fmax(largest, (double)ranked->classes[g].size - 3);
    }
    const double one_side = fmax(largest, total / 2);
    return sqrt(one_side * (total - one_side) / total);
}

/* Visits the tiles that pair one panel of markers with itself and all later markers. */
static void scan_strip(const rn_rewiring_scan *const scan, const size_t first,
                       const tile_visitor *const visitor)
{
    const size_t n_markers = scan->ranked->n_markers, thread = (size_t)rn_thread_number();
    const rn_isa isa = scan->context->isa;
    const workspace *const own = &scan->workspaces[thread];
    const double floor = visitor->floors == NULL ? 0 : visitor->floors[thread].floor;
    const float least =
        floor > 0 ? (float)(tanh(floor / statistic_per_range(scan->ranked)) - FILTER_MARGIN) : 0;
    for (size_t second = first; second < n_markers; second += RN_TILE_WIDTH) {
        const size_t width = rn_min_size(RN_TILE_WIDTH, rn_round_up(n_markers - second, RN_PANEL));
        const tile cells = {scan, own, first, second, width, thread};
        const rn_class_tiles tiles = correlate(&cells);
        if (least > 0 && !RN_PICK(isa, rn_any_far_apart)(&tiles, least))
            continue;
        RN_PICK(isa, rn_rewiring_statistics)(&tiles, own->statistics, own->strengths);
        visitor->visit(&cells, visitor->state);
    }
}

/* Of the first strip, which is the longest. */
static size_t work_in_strip(const rn_rewiring_scan *const scan)
{
    const rn_ranked *const ranked = scan->ranked;
    return RN_PANEL * (ranked->n_markers - scan->begin) *
           (ranked->n_samples + EXTRA_PER_CLASS * ranked->n_classes);
}

static void scan_tiles(const rn_rewiring_scan *const scan, const tile_visitor visitor)
{
    const size_t strip_work = work_in_strip(scan);
    const bool threaded = strip_work > WORK_WORTH_THREADS;
    const int threads = threaded ? scan->context->threads : 1;
    const size_t batch = RN_PANEL * (size_t)threads * (1 + WORK_PER_BATCH / strip_work);
    pack_markers(scan, threaded);
    for (size_t start = scan->begin / RN_PANEL * RN_PANEL; start < scan->end; start += batch) {
        const size_t stop = rn_min_size(start + batch, scan->end);
        RN_OMP(parallel for num_threads(threads) schedule(dynamic))
        for (size_t first = start; first < stop; first += RN_PANEL)
            scan_strip(scan, first, &visitor);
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
    (cells->own->statistics, row_floors, column_floors, reached);
    for (size_t i = 0; i < RN_PANEL; i++) {
        for (uint64_t bits = reached[i]; bits != 0; bits &= bits - 1) {
            const size_t j = (size_t)__builtin_ctzll(bits);
            const span pairs = pairs_in_row(cells, i);
            if (j >= pairs.from && j < pairs.to)
                visit((rn_pair){.score = cells->own->statistics[i * RN_TILE_WIDTH + j],
                                .first = (int32_t)(cells->first + i),
                                .second = (int32_t)(cells->second + j)},
                      state);
        }
    }
}

static void offer_pair(const rn_pair pair, void *const best)
{
    rn_offer_pair(best, pair);
}

static void offer_tile(const tile *const cells, void *const by_thread)
{
    rn_best_pairs *const best = (rn_best_pairs *)by_thread + cells->thread;
    float floors[RN_TILE_WIDTH];
    for (size_t j = 0; j < RN_TILE_WIDTH; j++)
        floors[j] = (float)best->floor;
    visit_pairs_reaching(cells, floors, floors, offer_pair, best);
}

void rn_keep_rewired_pairs(rn_rewiring_scan *const scan, rn_best_pairs *const best)
{
    scan_tiles(scan, (tile_visitor){offer_tile, best, best});
}

typedef struct {
    float per_unit, last;
} binning;

static float sum_row(const float *const row)
{
    float parts[4] = {0};
    for (size_t j = 0; j < RN_TILE_WIDTH; j += 4)
        for (size_t lane = 0; lane < 4; lane++)
            parts[lane] += row[j + lane];
    return (parts[0] + parts[1]) + (parts[2] + parts[3]);
}

static void add_to_markers(uint64_t *const totals, const float *const sums, const size_t n)
{
    for (size_t i = 0; i < n; i++)
        totals[i * RN_N_TOTALS] += (uint64_t)(int64_t)(sums[i] * EVIDENCE_SCALE);
}

/* Rows are added up lane by lane over the whole strip, and only then across. */
static void add_evidence(const tile *const cells)
{
    const workspace *const own = cells->own;
    float column_sums[RN_N_TOTALS * RN_TILE_WIDTH];
    RN_PICK(cells->scan->context->isa, rn_add_evidence)
    (own->statistics, own->strengths, cells->width, own->row_totals, column_sums);
    const bool ends_strip = cells->second + RN_TILE_WIDTH >= cells->scan->ranked->n_markers;
    for (size_t k = 0; k < RN_N_TOTALS; k++) {
        add_to_markers(own->marker_totals + cells->second * RN_N_TOTALS + k,
                       column_sums + k * RN_TILE_WIDTH, cells->width);
        if (!ends_strip)
            continue;
        float *const totals = own->row_totals + k * RN_TILE_CELLS;
        float row_sums[RN_PANEL];
        for (size_t i = 0; i < RN_PANEL; i++)
            row_sums[i] = sum_row(totals + i * RN_TILE_WIDTH);
        add_to_markers(own->marker_totals + cells->first * RN_N_TOTALS + k, row_sums, RN_PANEL);
        memset(totals, 0, RN_TILE_CELLS * sizeof(float));
    }
}

static void count_tile(const tile *const cells, void *const state)
{
    const binning *const scale = state;
    uint64_t *const counts = cells->own->bins;
    int32_t bins[RN_TILE_CELLS];
    RN_PICK(cells->scan->context->isa, rn_bin_cells)
    (cells->own->statistics, scale->per_unit, scale->last, bins);
    for (size_t i = 0; i < RN_PANEL; i++) {
        const span pairs = pairs_in_row(cells, i);
        for (size_t j = pairs.from; j < pairs.to; j++)
            counts[bins[i * RN_TILE_WIDTH + j]]++;
        /* Cells past the last marker have no correlation, and so no strength. */
        const size_t n_outside = pairs.to == 0 ? RN_TILE_WIDTH : pairs.from;
        if (n_outside > 0)
            memset(cells->own->strengths + i * RN_TILE_WIDTH, 0, n_outside * sizeof(float));
    }
    add_evidence(cells);
}

static void add_room_for_counts(const rn_rewiring_scan *const scan, const size_t n_bins)
{
    for (int thread = 0; thread < scan->context->threads; thread++) {
        scan->workspaces[thread].bins = RN_NEW(scan->context, uint64_t, n_bins);
        scan->workspaces[thread].marker_totals =
            RN_NEW(scan->context, uint64_t, RN_N_TOTALS * scan->padded);
    }
}

static void count_labelling(const rn_rewiring_scan *const scan, const int *const labels,
                            const size_t labelling, const rn_histograms *const out)
{
    const int threads = scan->context->threads;
    const size_t n_bins = out->n_bins, offset = labelling * scan->ranked->n_markers;
    double *const counts = out->counts + labelling * n_bins;
    rn_assign_classes(scan->ranked, labels + labelling * scan->ranked->n_samples);
    binning scale = {(float)out->bins_per_unit, (float)(n_bins - 1)};
    scan_tiles(scan, (tile_visitor){count_tile, &scale, NULL});
    memset(counts, 0, n_bins * sizeof(double));
    for (int thread = 0; thread < threads; thread++) {
        uint64_t *const bins = scan->workspaces[thread].bins;
        for (size_t bin = 0; bin < n_bins; bin++)
            counts[bin] += (double)bins[bin];
        memset(bins, 0, n_bins * sizeof(uint64_t));
    }
    double *const totals[RN_N_TOTALS] = {
        [RN_EVIDENCE] = out->evidence + offset, [RN_STRENGTH] = out->strength + offset};
    for (size_t at = 0; at < RN_N_TOTALS * scan->ranked->n_markers; at++) {
        uint64_t sum = 0;
        for (int thread = 0; thread < threads; thread++) {
            sum += scan->workspaces[thread].marker_totals[at];
            scan->workspaces[thread].marker_totals[at] = 0;
        }
        totals[at % RN_N_TOTALS][at / RN_N_TOTALS] = (double)sum / (double)EVIDENCE_SCALE;
    }
}

static void never_poll(void)
{
}

/* A copy with its own classes and memory, which any one thread may run. */
static const rn_rewiring_scan *copy_for_thread(const rn_rewiring_scan *const scan)
{
    rn_context *const context = RN_NEW(scan->context, rn_context, 1);
    *context = (rn_context){1, scan->context->isa, scan->context->allocate, never_poll};
    rn_ranked *const ranked = RN_NEW(context, rn_ranked, 1);
    *ranked = *scan->ranked;
    ranked->classes = RN_NEW(context, rn_class, ranked->n_classes);
    for (size_t g = 0; g < ranked->n_classes; g++) {
        ranked->classes[g] = scan->ranked->classes[g];
        ranked->classes[g].members = RN_NEW(context, int, ranked->classes[g].size);
    }
    return rn_new_rewiring_scan(context, ranked, scan->begin, scan->end, scan->damping);
}

void rn_count_rewired_pairs(const rn_rewiring_scan *const scan, const int *const labels,
                            const size_t n_labellings, const rn_histograms *const out)
{
    const rn_context *const context = scan->context;
    const size_t threads = (size_t)context->threads;
    const size_t work = work_in_strip(scan) * ((scan->end - scan->begin) / RN_PANEL + 1);
    if (threads == 1 || n_labellings < threads || work > WORK_FOR_ONE_THREAD) {
        add_room_for_counts(scan, out->n_bins);
        for (size_t labelling = 0; labelling < n_labellings; labelling++)
            count_labelling(scan, labels, labelling, out);
        return;
    }
    const rn_rewiring_scan **const copies = RN_NEW(context, const rn_rewiring_scan *, threads);
    for (size_t thread = 0; thread < threads; thread++) {
        copies[thread] = copy_for_thread(scan);
        add_room_for_counts(copies[thread], out->n_bins);
    }
    const size_t batch = threads * (1 + WORK_PER_BATCH / work);
    for (size_t start = 0; start < n_labellings; start += batch) {
        const size_t stop = rn_min_size(start + batch, n_labellings);
        RN_OMP(parallel for num_threads(context->threads) schedule(dynamic))
        for (size_t labelling = start; labelling < stop; labelling++)
            count_labelling(copies[rn_thread_number()], labels, labelling, out);
        context->poll();
    }
}

typedef struct {
    float floors[RN_TILE_WIDTH];
    int *counts; /* n_markers for each thread */
} partner_counts;

static void count_pair(const rn_pair pair, void *const counts)
{
    ((int *)counts)[pair.first]++;
    ((int *)counts)[pair.second]++;
}

static void count_partners_in_tile(const tile *const cells, void *const state)
{
    const partner_counts *const job = state;
    visit_pairs_reaching(cells, job->floors, job->floors, count_pair,
                         job->counts + cells->thread * cells->scan->ranked->n_markers);
}

void rn_count_rewired_partners(rn_rewiring_scan *const scan, const double least, int *const counts)
{
    const size_t n_markers = scan->ranked->n_markers;
    const size_t n_counts = (size_t)scan->context->threads * n_markers;
    partner_counts job = {.counts = RN_NEW(scan->context, int, n_counts)};
    for (size_t j = 0; j < RN_TILE_WIDTH; j++)
        job.floors[j] = (float)least;
    scan_tiles(scan, (tile_visitor){count_partners_in_tile, &job, NULL});
    memset(counts, 0, n_markers * sizeof(int));
    for (size_t at = 0; at < n_counts; at++)
        counts[at % n_markers] += job.counts[at];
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
    scan_tiles(scan, (tile_visitor){propose_tile, best, NULL});
    for (size_t marker = 0; marker < n_markers; marker++) {
        for (int thread = 1; thread < context->threads; thread++)
            propose(best, marker, best[thread].partner[marker], best[thread].statistic[marker]);
        statistic[marker] = best->statistic[marker];
        partner[marker] = best->partner[marker];
    }
}
