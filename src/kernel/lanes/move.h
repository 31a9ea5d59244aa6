/* Turns members into bundles and back. A complex matrix counts as a real one with twice the rows.
 *
 * It goes a quad of each member at a time. The loads and stores themselves put the quads in their
 * places, so only shuffles within quads are left, and a short column wastes little. */
#pragma once

#include "kernel/lanes/group.h"

/* As v_zip_in_quads and v_transpose_quads, for reals whatever the type. */
#define ZIP_REALS(l, first) (QUAD_START(l) + (first) + (l) % QUAD_LANES / 2 + (l) % 2 * LANES)
#define LOW_REALS(l) ZIP_REALS(l, 0)
#define HIGH_REALS(l) ZIP_REALS(l, QUAD_LANES / 2)

INLINE void transpose_reals(vec v[QUAD_LANES]) {
    UNROLLED (round, __builtin_ctz(QUAD_LANES)) {
        vec zipped[QUAD_LANES];
        UNROLLED (i, QUAD_LANES / 2) {
            zipped[2 * i] = SHUFFLE(v[i], v[i + QUAD_LANES / 2], LOW_REALS);
            zipped[2 * i + 1] = SHUFFLE(v[i], v[i + QUAD_LANES / 2], HIGH_REALS);
        }
        UNROLLED (i, QUAD_LANES) v[i] = zipped[i];
    }
}

typedef enum { INTO_BUNDLES, INTO_MEMBERS } way;

/* The quad at real number `at` of each member. Before it is transposed, vector i holds those of
 * members i, i + QUAD_LANES and so on. */
INLINE void move_quads(way goes, const places *members, int64_t at, vec *bundles) {
    vec v[QUAD_LANES];
    real *quads[QUAD_LANES][VEC_QUADS];
    UNROLLED (lane, LANES)
        quads[lane % QUAD_LANES][lane / QUAD_LANES] = (real *)members->of_lane[lane] + at;
    if (goes == INTO_BUNDLES) {
        UNROLLED (i, QUAD_LANES) v[i] = v_load_apart(quads[i]);
        transpose_reals(v);
        UNROLLED (i, QUAD_LANES) bundles[i] = v[i];
    } else {
        UNROLLED (i, QUAD_LANES) v[i] = bundles[i];
        transpose_reals(v);
        UNROLLED (i, QUAD_LANES)
            UNROLLED (q, VEC_QUADS) v_store_quad((scalar *)quads[i][q], v[i], q);
    }
}

#define REAL_OF_MEMBER(lane) ((real *)members->of_lane[lane])[at]

INLINE void move_reals(way goes, const places *members, int64_t at, vec *one_bundle) {
    if (goes == INTO_BUNDLES)
        *one_bundle = (vec){EACH_LANE(REAL_OF_MEMBER)};
    else
        UNROLLED (lane, LANES) REAL_OF_MEMBER(lane) = ((const real *)one_bundle)[lane];
}

/* A run of reals. Its last quad may overlap the one before. */
INLINE void move_run(way goes, const places *members, int64_t start, int64_t length, vec *bundles) {
    if (length < QUAD_LANES) {
        for (int64_t i = 0; i < length; i++) move_reals(goes, members, start + i, bundles + i);
        return;
    }
    for (int64_t i = 0; i < length; i += QUAD_LANES) {
        int64_t from = min(i, length - QUAD_LANES);
        move_quads(goes, members, start + from, bundles + from);
    }
}

INLINE void move_block(way goes, member_block b, bundle *bundles) {
    /* Up to this order, the short columns of a half would cost more than the other half does. */
    enum { LOADED_WHOLE = 2 * QUAD };
    if (goes == INTO_BUNDLES && b.rows <= LOADED_WHOLE) b.held = WHOLE;
    places members = *b.members; /* which no store can then change */
    int64_t start = b.first_column * b.ld;
    if (b.held == WHOLE && b.ld == b.rows) {
        move_run(goes, &members, start * PARTS, b.rows * b.columns * PARTS, (vec *)bundles);
        return;
    }
    for (int64_t j = 0; j < b.columns; j++) {
        range rows = {b.held == LOWER_HALF ? j : 0, b.held == UPPER_HALF ? j + 1 : b.rows};
        move_run(goes, &members, (start + rows.begin + j * b.ld) * PARTS, length_of(rows) * PARTS,
                 (vec *)(bundles + rows.begin + j * b.rows));
    }
}

/* move.c has one copy of these for any size. The other half may be loaded, but is never stored. */
void PER_ISA(gather_any)(const member_block *from, bundle *to);
void PER_ISA(scatter_any)(const bundle *from, const member_block *to);

INLINE void gather_block(member_block from, bundle *to) {
    if (from.is_fixed)
        move_block(INTO_BUNDLES, from, to);
    else
        PER_ISA(gather_any)(&from, to);
}

INLINE void scatter_block(const bundle *from, member_block to) {
    if (to.is_fixed)
        move_block(INTO_MEMBERS, to, (bundle *)from);
    else
        PER_ISA(scatter_any)(from, &to);
}
