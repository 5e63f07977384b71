/* Part of search_sweep.c: one step of elimination, for a family and a pair of classes.
 *
 * A marker has a level for each marker before it in the panel. Level 0 comes from the filter, and
 * level d + 1 is what the pivot at depth d leaves of it. A level's covariance is with its pivot;
 * at level 0 it is the downdate, which is subtracted in just the same way. */

typedef struct {
    vf variance, residual, covariance;
} level;

/* A class's density at a sample is height * 2^-energy. */
typedef struct {
    vf energy, height;
} density;

/* A marker of the current panel, once those before it are eliminated. */
typedef struct {
    vf inverse;    /* 1 / variance */
    density panel; /* of the panel that ends with it; the height has the next marker's gain */
} ancestor;

/* One block's pass over a pair of classes. An odd class out is paired with itself. */
typedef struct {
    size_t class_of[2];
    vf pooling, gain[2], downdate_weight[2];
    ancestor line[RN_MAX_PANEL][2]; /* line[d + 1] is the pivot at depth d */
} class_pair;

typedef struct {
    const rn_sweep *sweep;
    size_t n_classes, n_pairs;
    bool is_grouped; /* level 0 then holds what the group takes from the pivot's covariances */
    class_pair *pairs;
    level (*levels)[2]; /* by pair, then marker, then level */
    size_t n_markers, n_levels;
    /* Panels wait here, a pair at a time, until they fill a vector of sums. */
    density (*queue)[2];
    uint32_t queued_loss[RN_QUEUE_LENGTH];
} pass;

/* What every child of a family needs of the pivot, in one class. */
typedef struct {
    vf inverse, slope; /* 1 / variance, and residual / variance */
    density parent;
    vf lower[RN_MAX_PANEL]; /* its coefficient on each level */
} pivot;

RN_INLINE level (*levels_of(const pass *const p, const size_t pair, const size_t marker))[2]
{
    return p->levels + (pair * p->n_markers + marker) * p->n_levels;
}

RN_INLINE void set_pivot(const pass *const p, class_pair *const pair, level (*const levels)[2],
                         const size_t depth, const size_t side, pivot *const out)
{
    const level *const own = &levels[depth][side];
    const density before = pair->line[depth][side].panel;
    out->lower[0] =
        p->is_grouped ? vf_splat(1) : levels[0][side].covariance * pair->downdate_weight[side];
    RN_EACH(d, depth,
            out->lower[d + 1] = levels[d + 1][side].covariance * pair->line[d + 1][side].inverse);
    out->inverse = 1.0F / own->variance;
    out->slope = own->residual * out->inverse;
    out->parent.energy = vf_fused(own->residual, out->slope, before.energy);
    out->parent.height = before.height * pair->gain[side] * vf_rough_inverse_sqrt(own->variance);
    pair->line[depth + 1][side] = (ancestor){out->inverse, out->parent};
}

/* What the pivot leaves of a marker, given their scatter with no sample left out. */
RN_INLINE level eliminate(const pivot *const from, level (*const levels)[2], const size_t depth,
                          const size_t side, vf covariance)
{
    covariance = vf_fused_minus(from->lower[0], levels[0][side].covariance, covariance);
    RN_EACH(d, depth,
            covariance =
                vf_fused_minus(from->lower[d + 1], levels[d + 1][side].covariance, covariance));
    const level *const own = &levels[depth][side];
    return (level){vf_fused_minus(covariance * from->inverse, covariance, own->variance),
                   vf_fused_minus(covariance, from->slope, own->residual), covariance};
}

RN_INLINE density add_marker(const density parent, const level marker)
{
    const vf root = vf_rough_inverse_sqrt(marker.variance), z = marker.residual * root;
    return (density){vf_fused(z, z, parent.energy), parent.height * root};
}

/* Puts the family's children in the queue, from place `n_queued`. */
RN_INLINE void extend(pass *const p, const rn_family *const family, const size_t depth,
                      const size_t index, const size_t n_queued)
{
    class_pair *const pair = &p->pairs[index];
    pivot first, second;
    set_pivot(p, pair, levels_of(p, index, family->pivot), depth, 0, &first);
    set_pivot(p, pair, levels_of(p, index, family->pivot), depth, 1, &second);

    const float *const scatters =
        p->sweep->scatters + (size_t)family->scatters * (p->n_classes + 1) * RN_WORD;
    const float *const firsts = scatters + pair->class_of[0] * RN_WORD;
    const float *const seconds = scatters + pair->class_of[1] * RN_WORD;
    const float *const totals = scatters + p->n_classes * RN_WORD;
    const vf pooling = pair->pooling;
    const size_t n_levels = p->n_levels;
    const uint32_t first_loss = family->first_loss;
    level(*const word)[2] = levels_of(p, index, family->first_marker);
    density(*queue)[2] = p->queue + index * RN_QUEUE_LENGTH + n_queued;
    uint32_t *queued_loss = p->queued_loss + n_queued;
    for (uint64_t left = family->computed; left != 0; left &= left - 1, queue++) {
        const size_t bit = (unsigned)__builtin_ctzll(left);
        level(*const levels)[2] = word + bit * n_levels;
        const vf total = vf_splat(totals[bit]);
        const level a =
            eliminate(&first, levels, depth, 0, vf_fused(pooling, total, vf_splat(firsts[bit])));
        const level b =
            eliminate(&second, levels, depth, 1, vf_fused(pooling, total, vf_splat(seconds[bit])));
        if (depth + 1 < n_levels) {
            levels[depth + 1][0] = a;
            levels[depth + 1][1] = b;
        }
        (*queue)[0] = add_marker(first.parent, a);
        (*queue)[1] = add_marker(second.parent, b);
        *queued_loss++ = first_loss + (uint32_t)bit;
    }
}

/* With the depth known, and in a function of their own, the pivots stay in registers. */
#define DEFINE_EXTEND(name, depth)                                                                 \
    static void name(pass *const p, const rn_family *const family, const size_t index,             \
                     const size_t n_queued)                                                        \
    {                                                                                              \
        extend(p, family, depth, index, n_queued);                                                 \
    }

DEFINE_EXTEND(extend_to_three, 1)
DEFINE_EXTEND(extend_to_four, 2)
DEFINE_EXTEND(extend_to_five, 3)
DEFINE_EXTEND(extend_to_six, 4)
DEFINE_EXTEND(extend_to_any, family->depth)

static void (*const extend_by_depth[])(pass *, const rn_family *, size_t, size_t) = {
    extend_to_any, extend_to_three, extend_to_four, extend_to_five, extend_to_six};
