/* The leaves of trmm and trsm: C = alpha T B, or the same with the inverse of T, for a lower
 * triangle with more than TINY_ORDER rows, and up to SQUARE for each warp of a block.
 *
 * A crew takes a panel of right-hand sides, and each of its warps one strip of that. The warp keeps
 * the strip in shared memory, and streams its own rows of T past it, a square at a time:
 *
 *                    T              a panel
 *     warp 0     | \               | 0 |       A warp multiplies each square below the diagonal by
 *     warp 1     | 0 | \           | 1 |       the strip of that number, and sums in registers.
 *     warp 2     | 0 | 1 | \       | 2 |       Then it applies its square on the diagonal.
 *
 * In a solve, strip s is ready at the crew's barrier number s. So one warp substitutes while the
 * later ones are still multiplying. A product needs the strips as they were, and waits only at its
 * start and end. Small triangles leave room for several crews, which never wait for each other.
 *
 * With a conjugated T, the panel is conjugated instead, on its way in and out. */
#pragma once

#include "cuda/instructions/copies.cuh"
#include "cuda/instructions/waits.cuh"
#include "cuda/kernels/matmul/leaves.cuh"
#include "cuda/kernels/matmul/squares.cuh"

/* One lane's elements of a square, between global and shared memory. */
typedef struct {
    number *in_matrix, *in_room; /* the first */
    int64_t turn_bytes;          /* from each to the next, in global memory */
    int turn_pitch;              /* and in shared memory */
    unsigned lines;              /* has bit k if the lane has an element k lines after its first */
} square_walk;

/* One warp's work. */
typedef struct {
    int crew;        /* within the block */
    int strip;       /* the warp's number within the crew */
    int rows, sides; /* of the strip, as far as they are inside B */
    int64_t member, first_side;
    number *room; /* in shared memory. It starts with the strip. */

    square_walk next_square; /* of T, as if it went to the room of square 0 */
    unsigned triangle_lines; /* those of its lines that the square on the diagonal keeps */
} strip_work;

DEVICE number *room_of_square(int width, const strip_work *w, int square) {
    return w->room + SQUARE * strip_pitch(width) + (square & 1) * SQUARE_ROOM;
}

DEVICE number *room_of_reciprocals(int width, const strip_work *w) {
    return w->room + WARP_ROOM(width) - SQUARE;
}

DEVICE void meet_crew(const leaf_arguments *p, const strip_work *w) {
    if (p->crew_warps.value == 1)
        __syncwarp();
    else
        sync_crew(1 + w->crew, p->crew_warps.value * WARP);
}

/* The first element of the warp's rows of a matrix. */
DEVICE const number *own_rows_of(const stepped_matrix *m, const strip_work *w) {
    return member_at(&m->first, opaque_64(w->member)) + w->strip * SQUARE * m->row_step;
}

/* ---- To and from shared memory ----
 *
 * Each half of a warp lies along a line of a square, whichever way the matrix's memory runs. */

enum { LINES_AT_ONCE = WARP / SQUARE, SQUARE_TURNS = SQUARE / LINES_AT_ONCE };

/* `line` may be outside the square. */
DEVICE unsigned lines_before(int line) {
    return line > 0 ? (1U << (line < SQUARE ? line : SQUARE)) - 1 : 0;
}

/* For so many rows and columns from `corner` on, which have these pitches in the room. */
DEVICE square_walk walk_of(const stepped_matrix *m, const number *corner, int rows, int columns,
                           number *room, int row_pitch, int column_pitch) {
    unsigned lane = opaque_32(own_lane());
    int along = (int)(lane % SQUARE);
    int line = (int)(lane / SQUARE);
    int64_t line_step = m->by_rows ? m->row_step : m->column_step;
    int element_step = (int)(m->by_rows ? m->column_step : m->row_step); /* 1 or -1 */
    int line_pitch = m->by_rows ? row_pitch : column_pitch;
    int element_pitch = m->by_rows ? column_pitch : row_pitch;
    bool is_inside = along < (m->by_rows ? columns : rows);
    unsigned lines = is_inside ? lines_before(m->by_rows ? rows : columns) : 0;
    return (square_walk){
        .in_matrix =
            bytes_on(corner, ((line ? line_step : 0) + along * element_step) * SCALAR_BYTES),
        .in_room = kept_in_register(room + line * line_pitch + along * element_pitch),
        .turn_bytes = line_step * (LINES_AT_ONCE * SCALAR_BYTES),
        .turn_pitch = LINES_AT_ONCE * line_pitch,
        .lines = opaque_32(lines >> line)};
}

DEVICE bool has_turn(const square_walk *walk, int turn) {
    return walk->lines & 1U << turn * LINES_AT_ONCE;
}

/* The lines in which a lane's element is below the diagonal, or on it if that is read. */
DEVICE unsigned lines_in_triangle(const leaf_arguments *p) {
    unsigned lane = opaque_32(own_lane());
    int along = (int)(lane % SQUARE);
    int unread = p->unit ? 1 : 0;
    unsigned lines =
        p->t.by_rows ? ~lines_before(along + unread) : lines_before(along + 1 - unread);
    return lines >> lane / SQUARE;
}

DEVICE void copy_square(square_walk walk) {
    UNROLLED (turn, SQUARE_TURNS) {
        if (has_turn(&walk, turn)) copy_async(SCALAR_BYTES, walk.in_room, walk.in_matrix);
        walk.in_room += walk.turn_pitch;
        walk.in_matrix = bytes_on(walk.in_matrix, walk.turn_bytes);
    }
}

/* Starts the next square of T on its way, if the warp has one of that number, and commits the
 * copies. */
DEVICE void request_square(const leaf_arguments *p, strip_work *w, int square) {
    if (square <= w->strip) {
        square_walk walk = w->next_square;
        walk.in_room += (square & 1) * SQUARE_ROOM;
        if (square == w->strip) walk.lines &= w->triangle_lines;
        copy_square(walk);
        w->next_square.in_matrix += SQUARE * p->t.column_step;
    }
    commit_copies();
}

/* A strip of B or C moves as one square or two, which are its `parts`. */
DEVICE int parts_of_strip(int width) { return (width + SQUARE - 1) / SQUARE; }

DEVICE square_walk walk_of_part(int width, const stepped_matrix *m, const number *own_rows,
                                const strip_work *w, int part) {
    const number *corner = own_rows + (w->first_side + part * SQUARE) * m->column_step;
    return walk_of(m, corner, w->rows, w->sides - part * SQUARE, w->room + part * SQUARE,
                   strip_pitch(width), 1);
}

/* Starts the strip and the first two squares. The second square is a group of its own. */
DEVICE void request_strip(int width, const leaf_arguments *p, strip_work *w, const number *t) {
    const number *b = own_rows_of(&p->b, w);
    UNROLLED (part, parts_of_strip(width)) copy_square(walk_of_part(width, &p->b, b, w, part));
    number *room = room_of_square(width, w, 0);
    w->next_square = walk_of(&p->t, t, w->rows, SQUARE, room, 1, SQUARE_PITCH);
    w->triangle_lines = lines_in_triangle(p);
    ROLLED (int square = 0; square < 2; square++) request_square(p, w, square);
}

/* Awaits the strip, and multiplies it by a factor. A factor of 1 is real, and so exact. */
DEVICE void receive_strip(int width, const leaf_arguments *p, const strip_work *w, number factor) {
    await_copies(1);
    __syncwarp();
    if (equals(factor, 1) && !(IS_COMPLEX && p->conjugated)) return;
    ROLLED (int at = own_lane(); at < SQUARE * strip_pitch(width); at += WARP)
        w->room[at] = conjugated_if(p->conjugated, scaled(factor, w->room[at]));
    __syncwarp();
}

/* With the constant `scales`, stores the strip times a factor. */
DEVICE void store_strip(bool scales, int width, const leaf_arguments *p, const strip_work *w,
                        number factor) {
    const number *c = own_rows_of(&p->c, w);
    UNROLLED (part, parts_of_strip(width)) {
        square_walk walk = walk_of_part(width, &p->c, c, w, part);
        number x[SQUARE_TURNS];
        UNROLLED (turn, SQUARE_TURNS) {
            x[turn] = has_turn(&walk, turn) ? *walk.in_room : zero();
            walk.in_room += walk.turn_pitch;
        }
        UNROLLED (turn, SQUARE_TURNS) {
            if (has_turn(&walk, turn)) {
                number result = conjugated_if(p->conjugated, x[turn]);
                *walk.in_matrix = scales ? scaled(factor, result) : result;
            }
            walk.in_matrix = bytes_on(walk.in_matrix, walk.turn_bytes);
        }
    }
    __syncwarp();
}

DEVICE void store_zeros(const leaf_arguments *p, const strip_work *w) {
    if (own_lane() >= w->sides) return;
    number *side = (number *)own_rows_of(&p->c, w) +
                   (w->first_side + opaque_32(own_lane())) * p->c.column_step;
    ROLLED (int i = 0; i < w->rows; i++) side[i * p->c.row_step] = zero();
}

/* ---- One strip ---- */

/* Multiplies the warp's squares below the diagonal by the earlier strips, and awaits the square on
 * the diagonal. With the constant `solves`, each strip takes a barrier to be ready. */
DEVICE void sum_earlier_strips(bool solves, int width, const leaf_arguments *p, strip_work *w,
                               strip_sums sums) {
    UNROLLED (k, strip_sums_in_lane(width)) sums[k] = zero();
    ROLLED (int square = 0; square < w->strip; square++) {
        if (solves) meet_crew(p, w);
        const number *earlier = w->room - (w->strip - square) * WARP_ROOM(width);
        multiply_square(width, sums, room_of_square(width, w, square), earlier);
        __syncwarp();
        request_square(p, w, square + 2);
        await_copies(1);
        __syncwarp();
    }
}

/* Stores the reciprocals of the warp's part of the diagonal, and returns whether all are safe. */
DEVICE bool invert_diagonal(int width, const leaf_arguments *p, const strip_work *w,
                            const number *t) {
    int i = (int)opaque_32(own_lane());
    real_pair d = {1, 0};
    if (!p->unit && i < w->rows)
        d = pair_of(t[i * p->t.row_step + (w->strip * SQUARE + i) * p->t.column_step]);
    if (i < SQUARE) room_of_reciprocals(width, w)[i] = number_of(pair_reciprocal(d));
    return __all_sync(ALL_LANES, is_safe_divisor(d));
}

/* Nobody reads the last strip, so a strip is free again after the last barrier. */
DEVICE void solve_strip(int width, const leaf_arguments *p, strip_work *w) {
    const number *t = own_rows_of(&p->t, w);
    request_strip(width, p, w, t);
    bool is_safe = invert_diagonal(width, p, w, t);
    receive_strip(width, p, w, alpha_of_leaf(p));
    strip_sums sums;
    sum_earlier_strips(true, width, p, w, sums);
    if (w->strip > 0) add_sums_to_strip(width, -1, w->room, sums);
    __syncwarp();

    const number *square = room_of_square(width, w, w->strip);
    number *side = w->room + own_lane();
    if (own_lane() < w->sides) {
        if (is_safe)
            solve_side(width, p->unit, square, room_of_reciprocals(width, w), side);
        else
            solve_side_by_dividing(width, w->rows, square, side);
    }
    __syncwarp();
    meet_crew(p, w);
    store_strip(false, width, p, w, zero());
    ROLLED (int later = w->strip + 1; later < p->crew_warps.value; later++) meet_crew(p, w);
}

DEVICE void multiply_strip(int width, const leaf_arguments *p, strip_work *w) {
    request_strip(width, p, w, own_rows_of(&p->t, w));
    receive_strip(width, p, w, from_real(1));
    meet_crew(p, w);
    strip_sums sums;
    sum_earlier_strips(false, width, p, w, sums);
    meet_crew(p, w);

    if (own_lane() < w->sides)
        multiply_side(width, p->unit, room_of_square(width, w, w->strip), w->room + own_lane());
    __syncwarp();
    if (w->strip > 0) add_sums_to_strip(width, 1, w->room, sums);
    __syncwarp();
    store_strip(true, width, p, w, alpha_of_leaf(p));
}

/* Crews are numbered through the panels of a member, and then through the members. */
DEVICE void apply_leaf(bool solves, int width, const leaf_arguments *p) {
    if (p->admits_next) admit_next_kernel();
    EACH_ITEM (*p) {
        /* The shuffle shows nvcc that the lanes agree, and take the same branches. */
        int warp = __shfl_sync(ALL_LANES, (int)(opaque_32(threadIdx.x) / WARP), 0);
        strip_work w;
        w.crew = small_quotient(warp, p->crew_warps);
        if (w.crew >= p->crews) return;
        w.strip = warp - w.crew * p->crew_warps.value;
        w.rows = (int)least(p->order - w.strip * SQUARE, SQUARE);
        w.room = shared_room(warp * WARP_ROOM(width));
        int64_t crew = item * p->crews + w.crew;
        w.member = crew < p->panels ? 0 : crew / p->panels;
        if (w.member >= p->members) return;
        w.first_side = (crew - w.member * p->panels) * width;
        w.sides = (int)least(p->sides - w.first_side, width);
        if (leaf_vanishes(p)) {
            store_zeros(p, &w);
            continue;
        }
        if (solves)
            solve_strip(width, p, &w);
        else
            multiply_strip(width, p, &w);
    }
}

#define LEAF_KERNEL(name) SHAPED_KERNEL(name, leaf_arguments, LEAF_THREADS, 1)

LEAF_KERNEL(solve_wide_panels) { apply_leaf(true, WIDE_PANEL, &p); }
LEAF_KERNEL(solve_narrow_panels) { apply_leaf(true, NARROW_PANEL, &p); }
LEAF_KERNEL(multiply_wide_panels) { apply_leaf(false, WIDE_PANEL, &p); }
LEAF_KERNEL(multiply_narrow_panels) { apply_leaf(false, NARROW_PANEL, &p); }
