#include "search/simd/search_sweep.h"

#include "common/simd/begin.h"

#include "common/simd/vector_rough.h"

#include "search/simd/search_eliminate.h"
#include "search/simd/search_losses.h"

static const vf *class_head(const rn_filter *const filter, const vf *const block, const size_t g)
{
    return block + RN_LANE_FIELDS + g * (RN_CLASS_FIELDS + filter->n_cells);
}

static const vf *marker_of(const rn_filter *const filter, const vf *const block, const size_t j)
{
    return block + filter->head_vectors + j * filter->marker_vectors;
}

static void load_pairs(const pass *const p, const rn_filter *const filter, const vf *const block)
{
    for (size_t slot = 0; slot < 2 * p->n_pairs; slot++) {
        const size_t g = rn_min_size(slot, p->n_classes - 1), side = slot % 2;
        const vf *const head = class_head(filter, block, g);
        class_pair *const pair = &p->pairs[slot / 2];
        pair->class_of[side] = g;
        pair->pooling = block[RN_LANE_POOLING];
        pair->gain[side] = head[RN_CLASS_GAIN];
        pair->downdate_weight[side] = head[RN_CLASS_FIELDS];
        pair->line[0][side].panel = (density){head[RN_CLASS_ENERGY], head[RN_CLASS_GAIN]};
    }
}

/* Fills level 0 of the markers that are needed. */
static void load_markers(const pass *const p, const rn_filter *const filter, const vf *const block)
{
    for (size_t first = 0; first < p->n_markers; first += RN_WORD) {
        uint64_t *const needed = p->sweep->needed + first / RN_WORD * p->sweep->max_size;
        for (; *needed != 0; *needed &= *needed - 1) {
            const size_t j = first + (unsigned)__builtin_ctzll(*needed);
            const vf *const marker = marker_of(filter, block, j);
            for (size_t slot = 0; slot < 2 * p->n_pairs; slot++) {
                const vf *const own =
                    marker + p->pairs[slot / 2].class_of[slot % 2] * RN_MARKER_FIELDS;
                levels_of(p, slot / 2, j)[0][slot % 2] =
                    (level){own[RN_MARKER_VARIANCE], own[RN_MARKER_RESIDUAL],
                            marker[p->n_classes * RN_MARKER_FIELDS]};
            }
        }
    }
}

/* Writes to level 0 what each lane's group takes from the pivot's covariance with each child. */
static void downdate_groups(const pass *const p, const rn_filter *const filter,
                            const vf *const block, const rn_family *const family)
{
    const size_t first_downdate = p->n_classes * RN_MARKER_FIELDS;
    for (uint64_t left = family->computed; left != 0; left &= left - 1) {
        const size_t j = family->first_marker + (unsigned)__builtin_ctzll(left);
        const vf *a = marker_of(filter, block, family->pivot) + first_downdate;
        const vf *b = marker_of(filter, block, j) + first_downdate;
        for (size_t cell = 0; cell < filter->n_cells; cell++) {
            vf product = *a++ * *b++;
            for (size_t member = 1; member < filter->cell_size; member++)
                product = vf_fused(*a++, *b++, product);
            for (size_t index = 0; index < p->n_pairs; index++) {
                level *const out = levels_of(p, index, j)[0];
                RN_EACH(side, 2,
                        out[side].covariance = vf_fused(
                            product,
                            class_head(filter, block,
                                       p->pairs[index].class_of[side])[RN_CLASS_FIELDS + cell],
                            cell == 0 ? vf_splat(0) : out[side].covariance));
            }
        }
    }
}

/* Adds the losses of queued panels to their totals, a vector of panels at a time, until at most
 * `leave` remain. Returns how many do. */
static size_t drain(const pass *const p, const vf *const block, size_t n_queued, const size_t leave)
{
    float *const totals = p->sweep->losses;
    /* Of any two classes, one is wrong. */
    const vf offset = p->pairs->line[0][0].panel.energy + p->pairs->line[0][1].panel.energy;
    while (n_queued > leave) {
        const size_t count = rn_min_size(n_queued, VF_LANES);
        n_queued -= count;
        vf losses[VF_LANES];
        if (p->n_classes == 2)
            two_class_losses(block, p->queue + n_queued, losses);
        else
            many_class_losses(block, p->queue + n_queued, p->n_classes, offset, losses);
        const vf sums = vf_sum_each(losses);
        for (size_t k = 0; k < count; k++)
            totals[p->queued_loss[n_queued + k]] += sums[k];
    }
    return n_queued;
}

static void add_block(pass *const p, const rn_filter *const filter, const vf *const block)
{
    enum { KNOWN_DEPTHS = sizeof extend_by_depth / sizeof *extend_by_depth };
    const rn_sweep *const sweep = p->sweep;
    load_pairs(p, filter, block);
    load_markers(p, filter, block);
    size_t n_queued = 0;
    for (size_t at = sweep->first_active; at < sweep->n_families; at++) {
        const rn_family *const family = &sweep->families[sweep->active[at]];
        if (p->is_grouped)
            downdate_groups(p, filter, block, family);
        for (size_t index = 0; index < p->n_pairs; index++)
            extend_by_depth[family->depth < KNOWN_DEPTHS ? family->depth : 0](p, family, index,
                                                                              n_queued);
        n_queued += (unsigned)__builtin_popcountll(family->computed);
        if (n_queued >= RN_QUEUE_LENGTH - RN_WORD - VF_LANES)
            n_queued = drain(p, block, n_queued, VF_LANES - 1);
    }
    drain(p, block, n_queued, 0);
}

RN_INLINE uint64_t within_limit(const float *const losses, const uint64_t live, const float limit)
{
    uint64_t over = 0;
    const int end = RN_WORD - __builtin_clzll(live | 1);
    for (int bit = live == 0 ? end : __builtin_ctzll(live); bit < end; bit += VF_LANES)
        over |= (uint64_t)vf_less_bits(vf_splat(limit), vf_load(losses + bit)) << bit;
    return live & ~over;
}

/* Abandons panels, and works out from the leaves up what the rest still need. */
static void prune(rn_sweep *const sweep)
{
    size_t first_kept = sweep->n_families;
    for (size_t at = sweep->n_families; at-- > sweep->first_active;) {
        const uint32_t index = sweep->active[at];
        rn_family *const family = &sweep->families[index];
        const size_t depth = family->depth;
        uint64_t *const needed = sweep->needed + family->first_marker / RN_WORD * sweep->max_size;
        const uint64_t live = within_limit(sweep->losses + family->first_loss, family->live,
                                           sweep->limits[depth + 2]);
        const uint64_t computed = live | needed[depth + 1], is_active = computed != 0;
        family->live = live;
        family->computed = computed;
        needed[depth + 1] = 0;
        needed[depth] |= computed;
        sweep->needed[family->pivot / RN_WORD * sweep->max_size + depth] |=
            is_active << family->pivot % RN_WORD;
        sweep->active[first_kept - 1] = index;
        first_kept -= is_active;
    }
    sweep->first_active = first_kept;
}

void RN_KERNEL(rn_sweep_families)(const rn_filter *const filter, rn_sweep *const sweep)
{
    pass p = {.sweep = sweep,
              .n_classes = filter->n_classes,
              .n_pairs = (filter->n_classes + 1) / 2,
              .is_grouped = filter->n_cells * filter->cell_size > 1,
              .pairs = sweep->pairs,
              .levels = sweep->levels,
              .n_markers = filter->n_markers,
              .n_levels = sweep->max_size - 1,
              .queue = sweep->queue};
    prune(sweep);
    for (size_t block = 0; block < filter->n_blocks && sweep->first_active < sweep->n_families;
         block++) {
        add_block(&p, filter, (const vf *)filter->blocks + block * filter->block_vectors);
        prune(sweep);
    }
}

void RN_KERNEL(rn_word_scatters)(const rn_filter *const filter, const size_t i,
                                 const size_t first_marker, float *const out)
{
    enum { VECTORS = 4, RUN = VECTORS * VD_LANES };
    const size_t end = rn_min_size(first_marker + RN_WORD, filter->n_markers);
    for (size_t j = rn_max_size(first_marker, (i + 1) / RUN * RUN); j < end; j += RUN) {
        const double *row = filter->deviations;
        float *to = out + (j - first_marker);
        vd totals[VECTORS] = {{0}};
        for (size_t g = 0; g < filter->n_classes; g++, to += RN_WORD) {
            vd sums[VECTORS] = {{0}};
            for (size_t s = 0; s < filter->class_size[g]; s++, row += filter->row_length) {
                RN_UNROLL
                for (size_t k = 0; k < VECTORS; k++)
                    sums[k] = vd_fused(vd_splat(row[i]), vd_load(row + j + k * VD_LANES), sums[k]);
            }
            RN_UNROLL
            for (size_t k = 0; k < VECTORS; k++) {
                vd_store_floats(to + k * VD_LANES, sums[k]);
                totals[k] += sums[k];
            }
        }
        for (size_t k = 0; k < VECTORS; k++)
            vd_store_floats(to + k * VD_LANES, totals[k]);
    }
}

rn_sweep_traits RN_KERNEL(rn_describe_sweep)(void)
{
    return (rn_sweep_traits){VF_LANES, VF_ROUGH_ERROR, sizeof(class_pair), sizeof(level[2]),
                             sizeof(density[RN_QUEUE_LENGTH][2])};
}

#include "common/simd/end.h"
