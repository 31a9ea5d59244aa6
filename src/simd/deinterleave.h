/* Turning records of a few scalars into one vector for each field. The record's length is a
 * constant once inlined, so every index below is folded away. */
#pragma once

#include "simd/simd.h"

enum {
    LONGEST_RECORD = 9,
    /* The span within which any shuffle of two vectors is cheap. */
    SPAN = WIDE_SHUFFLES ? VEC : QUAD,
};

INLINE vec pick_in_spans(vec a, vec b, ivec source) {
    return v_pick(a, b, (scalar_numbers() & -SPAN) + source % SPAN + source / SPAN * VEC);
}

/* With an odd length, the scalars of one field lie at different places in their vectors. So each
 * place is rotated through the vectors by blends, and one shuffle then orders each field. Where
 * that shuffle spans the vector, v_field does it, in one with its shift. */
INLINE void deinterleave_odd(int length, const vec *in, vec *field, int field_step) {
    ivec place = scalar_numbers() % SPAN;
    vec turned[LONGEST_RECORD];
    UNROLLED (v, length) turned[v * SPAN % length] = in[v];
    UNROLLED (bit, 4) {
        int turn = 1 << bit;
        if (turn >= length || turn >= SPAN) break;
        ivec source = place + (place % length >> bit & 1) * SPAN;
        vec next[LONGEST_RECORD];
        UNROLLED (v, length)
            next[v] = pick_in_spans(turned[v], turned[(v + length - turn) % length], source);
        UNROLLED (v, length) turned[v] = next[v];
    }
    UNROLLED (f, length)
        field[f * field_step] =
            WIDE_SHUFFLES ? turned[f]
                          : pick_in_spans(turned[f], turned[f], (place * length + f) % SPAN);
}

/* Loads VEC records, for v_field to read. */
INLINE void v_load_fields(int length, const scalar *p, vec *field) {
    vec v[LONGEST_RECORD];
    UNROLLED (i, length)
        v[i] = WIDE_SHUFFLES ? v_in_register(v_load(p + i * SPAN))
                             : v_load_quads(p + i * SPAN, SPAN * length);
    ivec place = scalar_numbers() % SPAN;
    int halvings = __builtin_ctz(length);
    UNROLLED (round, halvings) {
        vec next[LONGEST_RECORD];
        UNROLLED (i, length)
            next[i / 2 + i % 2 * (length / 2)] =
                pick_in_spans(v[i & ~1], v[i | 1], 2 * place + i % 2);
        UNROLLED (i, length) v[i] = next[i];
    }
    int odd = length >> halvings;
    UNROLLED (group, 1 << halvings)
        deinterleave_odd(odd, v + group * odd, field + group, 1 << halvings);
}

/* Field f of the last `shift` records of `earlier`, and then of the first ones of `later`. */
INLINE vec v_field(int length, int f, const vec *earlier, const vec *later, int shift) {
    int halvings = __builtin_ctz(length);
    ivec source = scalar_numbers() + (VEC - shift);
    int stride = WIDE_SHUFFLES * ((length >> halvings) - 1) + 1; /* see deinterleave_odd */
    int start = WIDE_SHUFFLES * (f >> halvings);
    return v_pick(shift ? earlier[f] : later[f], later[f],
                  (source & VEC) + (source * stride + start) % VEC);
}
