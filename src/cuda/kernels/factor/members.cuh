/* Where a crew works on its member. If IS_STAGED, that is a room in shared memory:
 *
 *     global memory  --fetch-->  the room, where all the work is done  --deliver-->  global memory
 *
 * so each element crosses once each way. Otherwise it is where the member lies, and fetching and
 * delivering do nothing. */
#pragma once

#include "cuda/factor/arguments.h"
#include "cuda/instructions/copies.cuh"
#include "cuda/kernels/factor/sheets.cuh"
#include "cuda/kernels/operands.cuh"

typedef struct {
    crew team;
    int64_t index;
    /* A crew past the end of the batch works on what its room happens to hold, and keeps nothing.
     */
    bool exists;
    place m, n, sides;
    sheet a, b;
    number *tau;
    int32_t *pivots; /* null if the call has none */
} member;

DEVICE int32_t *home_of_pivots(const factor_arguments *p, int64_t index) {
    return p->pivots + index * p->stride_pivots;
}

DEVICE member member_of_item(const factor_arguments *p, int64_t item) {
    member w;
    w.team = crew_of(IS_STAGED ? p->crew_log2 : THREADS_LOG2);
    int crew_in_block = (int)threadIdx.x >> w.team.size_log2;
    w.index = item * (THREADS >> w.team.size_log2) + crew_in_block;
    w.exists = w.index < p->count;
    w.m = (place)p->m;
    w.n = (place)p->n;
    w.sides = (place)p->sides;
#if IS_STAGED
    number *room = (number *)dynamic_shared_memory() + crew_in_block * p->room.size;
    w.a = sheet_at(room, p->room.pitch_a);
    w.b = sheet_at(room + p->room.b_start, p->room.pitch_b);
    w.tau = room + p->room.notes_start;
    w.pivots = p->pivots ? (int32_t *)w.tau : NULL;
#else
    w.a = sheet_at((number *)member_at(&p->a, w.index), p->lda);
    w.b = sheet_at((number *)member_at(&p->b, w.index), p->ldb);
    w.tau = (number *)member_at(&p->tau, w.index);
    w.pivots = p->pivots ? home_of_pivots(p, w.index) : NULL;
#endif
    return w;
}

typedef enum { FETCH, DELIVER } direction;

/* A fetch is only started, so that all of a member is in flight at once. */
DEVICE void move_matrix(direction way, square_half kept, member w, place rows, place columns,
                        sheet in_room, const location *home, int64_t ld) {
    if (!IS_STAGED || !w.exists) return;
    number *first = (number *)member_at(home, w.index);
    EACH_ELEMENT(e, w.team, rows, columns) {
        if (!is_in(kept, e.i, e.j)) continue;
        number *at_home = first + e.i + e.j * ld;
        if (way == FETCH)
            copy_async(SCALAR_BYTES, address_of(in_room, e.i, e.j), at_home);
        else
            *at_home = entry(in_room, e.i, e.j);
    }
}

DEVICE void move_a(direction way, square_half kept, const factor_arguments *p, member w) {
    move_matrix(way, kept, w, w.m, w.n, w.a, &p->a, p->lda);
}

DEVICE void move_b(direction way, const factor_arguments *p, member w) {
    move_matrix(way, BOTH_HALVES, w, greater(w.m, w.n), w.sides, w.b, &p->b, p->ldb);
}

DEVICE void deliver_tau(const factor_arguments *p, member w) {
    move_matrix(DELIVER, BOTH_HALVES, w, lesser(w.m, w.n), 1, sheet_at(w.tau, 0), &p->tau, 0);
}

DEVICE void move_pivots(direction way, const factor_arguments *p, member w) {
    if (!IS_STAGED || !w.exists || !p->pivots) return;
    int32_t *home = home_of_pivots(p, w.index);
    ROLLED (place k = w.team.rank; k < lesser(w.m, w.n); k += w.team.size) {
        if (way == FETCH)
            copy_async(sizeof *home, w.pivots + k, home + k);
        else
            home[k] = w.pivots[k];
    }
}

DEVICE void await_fetches(member w) {
    if (!IS_STAGED) return;
    commit_copies();
    await_copies(0);
    meet(w.team);
}

/* Stores the info of the crew's first thread, and frees the room for the next member. */
DEVICE void finish_member(const factor_arguments *p, member w, int32_t info) {
    if (w.exists && w.team.rank == 0 && p->info) p->info[w.index] = info;
    meet(w.team);
}
