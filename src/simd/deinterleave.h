/* Turning records of a few scalars into one vector for each field:
 *
 *     memory    a0 b0 c0 a1 | b1 c1 a2 b2 | c2 a3 b3 c3      four records of length 3
 *     fields    a0 a1 a2 a3 | b0 b1 b2 b3 | c0 c1 c2 c3
 *
 * A length is 2^h times an odd number. h rounds that part the even scalars from the odd ones leave
 * 2^h groups of records of the odd length, and deinterleave_odd sorts each group. The length is a
 * constant once inlined, so every index below is folded away. */
#pragma once

#include "simd/simd.h"

enum {
    LONGEST_RECORD = 9,
    /* The scalars within which any shuffle of two vectors is cheap. Each span of a vector sorts its
     * own records. */
    SPAN = WIDE_SHUFFLES ? VEC : QUAD,
};

/* As v_pick, for each span by itself: a source counts through a's span, and then through b's. */
INLINE vec pick_in_spans(vec a, vec b, ivec source) {
    return v_pick(a, b, (scalar_numbers() & -SPAN) + source % SPAN + source / SPAN * VEC);
}

/* With an odd length, the scalars of one field lie at different places in their vectors. So blends
 * alone can bring them into one vector, and one shuffle then orders it:
 *
 *     in         a0 b0 c0 a1 | b1 c1 a2 b2 | c2 a3 b3 c3
 *     turned     a0 a3 a2 a1 | b1 b0 b3 b2 | c2 c1 c0 c3
 *
 * Place p is turned through the vectors by p steps, one bit of p at a time. With WIDE_SHUFFLES, the
 * last shuffle is left to v_field, which does it in one with its shift. */
INLINE void deinterleave_odd(int length, const vec *in, vec *field, int field_step) {
    ivec place = scalar_numbers() % SPAN;
    vec turned[LONGEST_RECORD];
    UNROLLED (v, length) turned[v * SPAN % length] = in[v];
    UNROLLED (bit, 4) { /* A span has at most 2^4 places. */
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

/* Loads VEC records into `length` vectors, which only v_field can read. */
INLINE void v_load_fields(int length, const scalar *p, vec *field) {
    assert(length >= 1 && length <= LONGEST_RECORD);
    vec v[LONGEST_RECORD];
    UNROLLED (i, length)
        v[i] = WIDE_SHUFFLES ? v_in_register(v_load(p + i * SPAN))
                             : v_load_quads(p + i * SPAN, SPAN * length);
    ivec place = scalar_numbers() % SPAN;
    int halvings = __builtin_ctz(length);
    UNROLLED (round, halvings) {
        /* The even scalars go to the first half of the vectors, and the odd ones to the second. */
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
    ivec record = scalar_numbers() + (VEC - shift); /* counting through both */
    /* deinterleave_odd has left record r of a vector at place (start + r * stride) % VEC. */
    int stride = 1;
    int start = 0;
    if (WIDE_SHUFFLES) {
        int halvings = __builtin_ctz(length);
        stride = length >> halvings;
        start = f >> halvings;
    }
    return v_pick(shift ? earlier[f] : later[f], later[f],
                  (record & VEC) + (record * stride + start) % VEC);
}
