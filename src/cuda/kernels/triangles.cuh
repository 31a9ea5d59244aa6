/* The diagonal blocks of trmm and trsm. A team of threads brings a triangle and a strip of lanes
 * into shared memory, and one thread then follows each lane. It touches no element outside the
 * triangle, and a solve divides by the diagonal itself. */
#pragma once

#include "cuda/kernels/core.cuh"
#include "cuda/matmul_arguments.h"

enum { AT_ONCE = 4 }; /* loads in flight, and rows that are summed side by side */

typedef struct {
    int64_t member, first_lane;
    int lanes, thread; /* a team beyond the last member has no lanes */
    number *t, *x;     /* in shared memory */
} team;

/* In shared memory the triangle is packed by rows. An odd pitch spreads lanes over the banks. */
DEVICE int row_start(int i) { return i * (i + 1) / 2; }
DEVICE int lane_start(const triangle_arguments *p, int lane) { return lane * (p->order | 1); }

/* Where element number `at` of the triangle's square, or of the strip, lies in the matrix and in
 * shared memory. The second is -1 if there is no such element. */
typedef struct {
    int64_t in_matrix;
    int in_shared;
} passage;

DEVICE passage passage_of(bool of_t, const triangle_arguments *p, const stepped_matrix *m,
                          const team *w, int at) {
    int line = m->by_rows && !of_t ? p->strip_lanes : p->order;
    int i = m->by_rows ? at / line : at % line, j = m->by_rows ? at % line : at / line;
    bool exists = i < p->order && (of_t ? j + p->unit <= i : j < w->lanes);
    passage way = {i * m->row_step + (of_t ? j : w->first_lane + j) * m->column_step,
                   of_t ? row_start(i) + j : lane_start(p, j) + i};
    if (!exists) way.in_shared = -1;
    return way;
}

DEVICE void bring_in(bool of_t, const triangle_arguments *p, const team *w) {
    const stepped_matrix *m = of_t ? &p->t : &p->b;
    const number *from = member_at(&m->first, w->member);
    int count = p->order * (of_t ? p->order : p->strip_lanes);
    ROLLED (int at = w->thread; at < count; at += AT_ONCE * p->team) {
        number loaded[AT_ONCE];
        int places[AT_ONCE];
        UNROLLED (turn, AT_ONCE) {
            passage way = passage_of(of_t, p, m, w, at + turn * p->team);
            places[turn] = way.in_shared;
            loaded[turn] = way.in_shared >= 0 ? from[way.in_matrix] : zero();
        }
        UNROLLED (turn, AT_ONCE)
            if (places[turn] >= 0)
                (of_t ? w->t : w->x)[places[turn]] =
                    conjugated_if(of_t && p->conjugated, loaded[turn]);
    }
}

/* A thread takes out the elements that it brought in, so the next strip needs no barrier. */
DEVICE void take_out(const triangle_arguments *p, const team *w, bool vanishes) {
    number *to = (number *)member_at(&p->c.first, w->member);
    ROLLED (int at = w->thread; at < p->order * p->strip_lanes; at += p->team) {
        passage way = passage_of(false, p, &p->c, w, at);
        if (way.in_shared >= 0) to[way.in_matrix] = vanishes ? zero() : w->x[way.in_shared];
    }
}

/* The new x of row i, from the sum of the terms before its diagonal. */
DEVICE number finish_row(const triangle_arguments *p, number alpha, const number *t, int i,
                         number x, number sum) {
    const number *diagonal = t + row_start(i) + i;
    if (!p->solves) return scaled(alpha, p->unit ? add(x, sum) : multiply_add(*diagonal, x, sum));
    number rest = multiply_add_real(-1, sum, scaled(alpha, x));
    return p->unit ? rest : quotient(rest, *diagonal);
}

/* A solve goes down the rows, and a product up, so that each finds above it the x that it needs. */
DEVICE void follow_lane(const triangle_arguments *p, number alpha, const number *t, number *x) {
    int last = (p->order - 1) / AT_ONCE * AT_ONCE;
    ROLLED (int done = 0; done <= last; done += AT_ONCE) {
        int top = p->solves ? done : last - done;
        const number *rows[AT_ONCE];
        number sums[AT_ONCE];
        UNROLLED (r, AT_ONCE) {
            rows[r] = t + row_start(top + r < p->order ? top + r : top);
            sums[r] = zero();
        }
        ROLLED (int j = 0; j < top; j += AT_ONCE)
            UNROLLED (e, AT_ONCE)
                UNROLLED (r, AT_ONCE) sums[r] = multiply_add(rows[r][j + e], x[j + e], sums[r]);
        UNROLLED (r, AT_ONCE) {
            int i = top + r;
            if (i >= p->order) continue;
            number old = x[i];
            x[i] = finish_row(p, alpha, t, i, old, sums[r]);
            UNROLLED (later, AT_ONCE)
                if (later > r && top + later < p->order)
                    sums[later] = multiply_add(rows[later][i], p->solves ? x[i] : old, sums[later]);
        }
    }
}

KERNEL(apply_triangle, triangle_arguments, 2) {
    __shared__ number room[TRIANGLE_ROOM];
    bool vanishes = equals(value_of(p.alpha), 0);
    number alpha = p.scales ? value_of(p.alpha) : from_real(1);
    team w;
    w.thread = (int)threadIdx.x % p.team;
    w.t = room + (int)threadIdx.x / p.team * p.room;
    w.x = w.t + row_start(p.order);
    EACH_ITEM (p) {
        int64_t task = item * (THREADS / p.team) + (int)threadIdx.x / p.team;
        w.member = task / p.strips;
        w.first_lane = task % p.strips * p.strip_lanes;
        w.lanes = w.member < p.members ? (int)least(p.lanes - w.first_lane, p.strip_lanes) : 0;
        if (w.lanes && !vanishes) {
            if (p.order > p.unit) bring_in(true, &p, &w);
            bring_in(false, &p, &w);
        }
        __syncthreads();
        if (w.thread < w.lanes && !vanishes)
            follow_lane(&p, alpha, w.t, w.x + lane_start(&p, w.thread));
        __syncthreads();
        if (w.lanes) take_out(&p, &w, vanishes);
    }
}
