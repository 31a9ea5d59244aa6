/* The leaves of trmm and trsm: C = alpha T B, or the same with the inverse of T, for a lower
 * triangle of order up to LEAF_ORDER.
 *
 * A crew brings T and a panel of right-hand sides into shared memory. One thread then works out
 * each side there, in place, and the crew takes the panel out to C. Small triangles and panels
 * leave room for several crews in a block.
 *
 *          T                 a panel of B             a crew's room in shared memory
 *        |\               +---+---+---+ -
 *        | \              |   |   |   |               | T, row by row | side 0 | side 1 | ...
 *        |__\             +---+---+---+ -
 *                 thread    0   1   2
 *
 * The threads of a crew read the same element of T at the same time, which is a broadcast. No
 * element outside the triangle is touched, and a solve divides by the diagonal itself. */
#pragma once

#include "cuda/kernels/core.cuh"
#include "cuda/kernels/operands.cuh"
#include "cuda/matmul/arguments.h"

enum {
    COPIES_IN_FLIGHT = 4,
    /* A thread sums this many rows together, so that their chains hide each other's latency. */
    ROWS_AT_ONCE = 4,
};

/* A crew's work, as one of its threads sees it. */
typedef struct {
    int64_t member, first_side;
    int sides;  /* none in a crew beyond the last member */
    int thread; /* within the crew */
    number *t;  /* in shared memory */
    number *x;  /* likewise: the panel */
} crew_work;

/* Where a row of T, and a side, start. An odd pitch spreads the sides over the banks. */
DEVICE int row_start(int i) { return i * (i + 1) / 2; }
DEVICE int side_start(const triangle_arguments *p, int side) { return side * (p->order | 1); }

/* ---- To and from shared memory ---- */

/* Where one element lies at each end of its way. */
typedef struct {
    int64_t in_matrix;
    int in_shared; /* negative if there is no such element */
} passage;

/* That of element number `at` of the panel, or with the constant `of_t`, of the whole matrix that T
 * is half of. Elements are counted the way that m's memory runs. */
DEVICE passage passage_of(bool of_t, const triangle_arguments *p, const stepped_matrix *m,
                          const crew_work *w, int at) {
    int length = m->by_rows && !of_t ? p->panel_sides : p->order; /* of a row, or of a column */
    int i = m->by_rows ? at / length : at % length;
    int j = m->by_rows ? at % length : at / length;
    int nearest = p->unit ? 1 : 0; /* a unit diagonal is not read */
    bool exists = i < p->order && (of_t ? j + nearest <= i : j < w->sides);
    passage way = {.in_matrix = i * m->row_step + (of_t ? j : w->first_side + j) * m->column_step,
                   .in_shared = of_t ? row_start(i) + j : side_start(p, j) + i};
    if (!exists) way.in_shared = -1;
    return way;
}

DEVICE void bring_in(bool of_t, const triangle_arguments *p, const crew_work *w) {
    const stepped_matrix *m = of_t ? &p->t : &p->b;
    const number *from = member_at(&m->first, w->member);
    number *to = of_t ? w->t : w->x;
    int count = p->order * (of_t ? p->order : p->panel_sides);
    ROLLED (int at = w->thread; at < count; at += COPIES_IN_FLIGHT * p->crew_threads) {
        number loaded[COPIES_IN_FLIGHT];
        int places[COPIES_IN_FLIGHT];
        UNROLLED (turn, COPIES_IN_FLIGHT) {
            passage way = passage_of(of_t, p, m, w, at + turn * p->crew_threads);
            places[turn] = way.in_shared;
            loaded[turn] = way.in_shared >= 0 ? from[way.in_matrix] : zero();
        }
        UNROLLED (turn, COPIES_IN_FLIGHT) {
            if (places[turn] >= 0)
                to[places[turn]] = conjugated_if(of_t && p->conjugated, loaded[turn]);
        }
    }
}

/* Stores the panel, or zeros if it `vanishes`. A thread takes out the same places that it brings
 * in, so no barrier is needed before the next panel. */
DEVICE void take_out(const triangle_arguments *p, const crew_work *w, bool vanishes) {
    number *to = (number *)member_at(&p->c.first, w->member);
    ROLLED (int at = w->thread; at < p->order * p->panel_sides; at += p->crew_threads) {
        passage way = passage_of(false, p, &p->c, w, at);
        if (way.in_shared >= 0) to[way.in_matrix] = vanishes ? zero() : w->x[way.in_shared];
    }
}

/* ---- One side ---- */

/* The new x of row i, from the old one and the sum of the terms before the diagonal:
 * alpha (t(i, i) x + sum) in a product, and (alpha x - sum) / t(i, i) in a solve. */
DEVICE number finish_row(const triangle_arguments *p, number alpha, const number *t, int i,
                         number x, number sum) {
    const number *diagonal = t + row_start(i) + i;
    if (!p->solves) return scaled(alpha, p->unit ? add(x, sum) : multiply_add(*diagonal, x, sum));
    number rest = multiply_add_real(-1, sum, scaled(alpha, x));
    return p->unit ? rest : quotient(rest, *diagonal);
}

/* A solve needs the new x of the rows above, so it goes down, ROWS_AT_ONCE rows at a time. A
 * product needs their old x, so it goes up. */
DEVICE void work_out_side(const triangle_arguments *p, number alpha, const number *t, number *x) {
    int last_top = (p->order - 1) / ROWS_AT_ONCE * ROWS_AT_ONCE;
    ROLLED (int done = 0; done <= last_top; done += ROWS_AT_ONCE) {
        int top = p->solves ? done : last_top - done;
        const number *rows[ROWS_AT_ONCE];
        number sums[ROWS_AT_ONCE];
        UNROLLED (r, ROWS_AT_ONCE) {
            /* A row beyond the triangle repeats the top one, and its sum is dropped. */
            rows[r] = t + row_start(top + r < p->order ? top + r : top);
            sums[r] = zero();
        }

        /* First come the terms that all these rows have, and then the small triangle among them. */
        ROLLED (int j = 0; j < top; j += ROWS_AT_ONCE) {
            UNROLLED (e, ROWS_AT_ONCE)
                UNROLLED (r, ROWS_AT_ONCE)
                    sums[r] = multiply_add(rows[r][j + e], x[j + e], sums[r]);
        }
        UNROLLED (r, ROWS_AT_ONCE) {
            int i = top + r;
            if (i >= p->order) continue;
            number old = x[i];
            x[i] = finish_row(p, alpha, t, i, old, sums[r]);
            UNROLLED (later, ROWS_AT_ONCE) {
                if (later > r && top + later < p->order)
                    sums[later] = multiply_add(rows[later][i], p->solves ? x[i] : old, sums[later]);
            }
        }
    }
}

/* Crews are numbered through the panels of a member, and then through the members. */
KERNEL(apply_triangle, triangle_arguments, 2) {
    __shared__ number room[TRIANGLE_ROOM];
    bool vanishes = equals(value_of(p.alpha), 0); /* then neither T nor B is read */
    number alpha = p.scales ? value_of(p.alpha) : from_real(1);
    crew_work w;
    w.thread = (int)threadIdx.x % p.crew_threads;
    int crew_in_block = (int)threadIdx.x / p.crew_threads;
    w.t = room + crew_in_block * p.crew_room;
    w.x = w.t + row_start(p.order);
    EACH_ITEM (p) {
        int64_t crew = item * (THREADS / p.crew_threads) + crew_in_block;
        w.member = crew / p.panels;
        w.first_side = crew % p.panels * p.panel_sides;
        w.sides = w.member < p.members ? (int)least(p.sides - w.first_side, p.panel_sides) : 0;
        if (w.sides && !vanishes) {
            /* A unit triangle of order 1 has no element to read, and may have no location. */
            if (p.order > (p.unit ? 1 : 0)) bring_in(true, &p, &w);
            bring_in(false, &p, &w);
        }
        __syncthreads();
        if (w.thread < w.sides && !vanishes)
            work_out_side(&p, alpha, w.t, w.x + side_start(&p, w.thread));
        __syncthreads();
        if (w.sides) take_out(&p, &w, vanishes);
    }
}
