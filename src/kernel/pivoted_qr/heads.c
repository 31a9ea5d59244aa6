/* A pass of a group of reflectors over a batch: all that is done with a column in each lane. */
#include "kernel/pivoted_qr/lanes.h"
#include "kernel/pivoted_qr/tails.h"

/* sum + a x, or a conj(x), with one x for all the lanes. */
INLINE vec add_times(vec sum, vec a, const scalar *x, bool conjugated) {
    scalar by = conjugate_if(conjugated, *x);
    return multiply_add(a, factor_all(&by, signs_for(false)), sum);
}

/* The heads take reflector t. f[t] comes as the dot products of the tails, and is replaced. */
INLINE void reflect_heads(int t, const reflector_group *g, const column_batch *batch, vec *heads,
                          per_column *f) {
    const scalar *v = g->v + t * g->ld + g->head;
    vec sum = heads[t];
    UNROLLED (i, REFLECTOR_GROUP)
        if (i > t) sum = add_times(sum, heads[i], v + i, true);
    sum += f[t].lanes;
    UNROLLED (s, REFLECTOR_GROUP)
        if (s < t) sum = add_times(sum, f[s].lanes, &g->overlaps[t][s], false);

    vec own = (vec)i_if_greater((ivec)v_load(batch->settled), (ivec)v_splat((real)t), (ivec){0},
                                (ivec)coefficients_from(sum, g->tau + t));
    f[t].lanes = own;
    heads[t] += own;
    UNROLLED (i, REFLECTOR_GROUP)
        if (i > t) heads[i] = add_times(heads[i], own, v + i, false);
}

INLINE void load_heads(int64_t row, const column_batch *batch, vec *heads) {
    UNROLLED (i, REFLECTOR_GROUP) heads[i] = v_load_repeated(batch->columns[0] + row + i, 1);
    for (int c = 1; c < batch->count; c++) {
        mask from_here = v_lanes_from(c * PARTS);
        UNROLLED (i, REFLECTOR_GROUP)
            heads[i] =
                v_select(from_here, v_load_repeated(batch->columns[c] + row + i, 1), heads[i]);
    }
}

INLINE void store_heads(int64_t row, const column_batch *batch, const vec *heads) {
    per_column rows[REFLECTOR_GROUP];
    UNROLLED (i, REFLECTOR_GROUP) rows[i].lanes = heads[i];
    for (int c = 0; c < batch->count; c++)
        UNROLLED (i, REFLECTOR_GROUP) batch->columns[c][row + i] = rows[i].of[c];
}

/* Each of a sweep's first passes over a block of columns fetches one column of the next batch. */
INLINE int64_t distance_to_fetch(const reflector_group *g, int earlier_passes) {
    return earlier_passes >= 0 && earlier_passes < WIDEST ? (VEC + earlier_passes) * g->ld : 0;
}

pass_outcome PER_ISA(reflect_batch)(const reflector_group *g, const group_pass *pass,
                                    column_batch *batch) {
    assert(batch->count > 0 && batch->count <= VEC);
    assert(pass->reflectors > 0 && pass->reflectors <= REFLECTOR_GROUP);
    assert(!pass->settles || length_of(pass->downdates) <= 0);
    tails operands = {.v = g->v,
                      .ld = g->ld,
                      .reflectors = pass->reflectors,
                      .count = batch->count,
                      .columns = batch->columns,
                      .rows = g->tail,
                      .conjugated = true,
                      .ahead = distance_to_fetch(g, pass->earlier_passes)};
    per_column f[REFLECTOR_GROUP];
    PER_ISA(dot_tails)(&operands, f);

    vec heads[REFLECTOR_GROUP];
    load_heads(g->head, batch, heads);
    vec norms = v_load(batch->norms);
    pass_outcome outcome = {0};
    UNROLLED (t, REFLECTOR_GROUP) {
        if (t == pass->reflectors || outcome.doubtful) break;
        reflect_heads(t, g, batch, heads, f);
        if (t >= pass->downdates.begin && t < pass->downdates.end)
            outcome.doubtful = downdate(&norms, v_load(batch->floors), heads[t]);
        outcome.reflectors = t + 1;
    }
    v_store(batch->norms, norms);

    if (outcome.reflectors == REFLECTOR_GROUP || pass->settles) {
        store_heads(g->head, batch, heads);
        if (operands.ahead) operands.ahead = distance_to_fetch(g, pass->earlier_passes + 1);
        PER_ISA(add_to_tails)(&operands, f);
        if (!pass->settles) v_store(batch->settled, v_zero());
    }
    return outcome;
}

void PER_ISA(find_overlaps)(const reflector_group *group, int t) {
    scalar *earlier[REFLECTOR_GROUP];
    UNROLLED (s, REFLECTOR_GROUP) earlier[s] = (scalar *)group->v + s * group->ld;
    for (int first = 0; first < t; first += VEC) {
        int count = (int)min(t - first, VEC);
        tails operands = {.v = earlier[t],
                          .ld = group->ld,
                          .reflectors = 1,
                          .count = count,
                          .columns = earlier + first,
                          .rows = group->tail,
                          .conjugated = true};
        per_column dots[REFLECTOR_GROUP];
        PER_ISA(dot_tails)(&operands, dots);
        for (int s = 0; s < count; s++) group->overlaps[t][first + s] = dots[0].of[s];
    }
}

uint64_t PER_ISA(scan_norms)(const real *norms, int64_t count, real least) {
    assert(count > 0 && count <= NORMS_IN_SCAN);
    /* With the sign of `least` taken from both, a norm of the other sign is a negative integer. */
    ivec sign = (ivec)v_splat(least) & ~ALL_BUT_SIGN;
    ivec bound = (ivec)v_splat(least) ^ sign;
    uint64_t found = 0;
    for (int64_t j = 0; j < count; j += LANES) {
        vec some =
            v_load_masked((const scalar *)(norms + j), v_lanes_before(min(count - j, LANES)));
        found |= (uint64_t)i_at_least_bits((ivec)some ^ sign, bound) << j;
    }
    return found & (UINT64_MAX >> (NORMS_IN_SCAN - count));
}
