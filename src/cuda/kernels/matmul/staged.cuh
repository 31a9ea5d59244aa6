/* Batches of general products whose C has up to LARGEST_MEMBER rows and columns. Memory is what
 * limits them, so the method is to ask for many bytes early, and for each only once.
 *
 * A crew takes a member, and a block has as many crews as fit. The crew copies the factors into its
 * room in shared memory, whole if they fit, and otherwise as two slices that take turns:
 *
 *     | left, slice 0 | right, slice 0 | left, slice 1 | right, slice 1 |     while it multiplies
 *     | the sums, by columns                            |                     afterwards
 *
 * The copies go an element at a time, along the lines of the factor's memory. So they turn a factor
 * that runs along the terms, and need no alignment. The sums pass through the room too, so that the
 * threads can go down the columns of C. The old C is on its way to the L2 cache from the start.
 *
 * A crew's stages do not overlap. The other blocks of the multiprocessor fill the gaps. */
#pragma once

#include "cuda/instructions/copies.cuh"
#include "cuda/instructions/prefetches.cuh"
#include "cuda/kernels/matmul/gangs.cuh"

enum {
    /* The turns that a thread takes without a test between them. For C, it loads so many elements
     * before it stores any. */
    TURNS_TOGETHER = 8,
    /* A sector is the least that the L2 cache fetches. */
    SECTOR_NUMBERS = 32 / SCALAR_BYTES,
};

/* A crew's work, as one of its threads sees it. */
typedef struct {
    int64_t member;
    bool is_present; /* A crew without a member only goes along to the barriers. */
    int thread;      /* within the crew */
    number *room;
} member_work;

/* A thread's way through a matrix that its crew covers. */
typedef struct {
    number *in_matrix, *in_room;
    int lines_left; /* from the thread's next one on */
} member_walk;

/* The matrix has so many `lines`, `step` apart, and the walk takes `length` elements of each. */
DEVICE member_walk start_walk(const crew_cover *cover, const member_work *w, const number *corner,
                              int64_t step, number *room, int lines, int length) {
    int thread = (int)opaque_32(w->thread);
    int line = small_quotient(thread, cover->length);
    int along = thread - line * cover->length.value;
    bool has_work = line < cover->lines_at_once && along < length;
    return (member_walk){.in_matrix = bytes_on(corner, (line * step + along) * SCALAR_BYTES),
                         .in_room = room + line * cover->line_pitch + along * cover->element_pitch,
                         .lines_left = has_work ? lines - line : 0};
}

DEVICE bool has_turns(int turns, const crew_cover *cover, const member_walk *walk) {
    return walk->lines_left > (turns - 1) * cover->lines_at_once;
}

DEVICE void end_turn(const crew_cover *cover, member_walk *walk) {
    walk->in_matrix = bytes_on(walk->in_matrix, cover->turn_bytes);
    walk->in_room += cover->turn_pitch;
    walk->lines_left -= cover->lines_at_once;
}

/* Calls take(turns, cover, walk, ...) until the walk ends, each time with a constant `turns`. What
 * is left of TURNS_TOGETHER goes by its binary digits. */
#define TAKE_ALL_TURNS(take, cover, walk, ...)                                                     \
    do {                                                                                           \
        ROLLED (; has_turns(TURNS_TOGETHER, cover, walk);)                                         \
            take(TURNS_TOGETHER, cover, walk, ##__VA_ARGS__);                                      \
        if (has_turns(4, cover, walk)) take(4, cover, walk, ##__VA_ARGS__);                        \
        if (has_turns(2, cover, walk)) take(2, cover, walk, ##__VA_ARGS__);                        \
        if (has_turns(1, cover, walk)) take(1, cover, walk, ##__VA_ARGS__);                        \
    } while (0)

/* ---- The factors ---- */

DEVICE void copy_turns(int turns, const crew_cover *cover, member_walk *walk) {
    UNROLLED (turn, turns) {
        copy_async(SCALAR_BYTES, walk->in_room, walk->in_matrix);
        end_turn(cover, walk);
    }
}

/* Starts the copy of so many `terms` from term `first` on, and fills them up with zeros. */
DEVICE void request_terms(const matmul_factor *f, const crew_cover *cover, const member_work *w,
                          number *to, int64_t first, int terms) {
    const number *from =
        member_at(&f->at, opaque_64(w->member)) + first * (f->transposed ? 1 : f->step);
    int rows = (int)f->rows;
    member_walk walk = start_walk(cover, w, from, f->step, to, f->transposed ? rows : terms,
                                  f->transposed ? terms : rows);
    TAKE_ALL_TURNS(copy_turns, cover, &walk);

    int pitch = f->transposed ? cover->element_pitch : cover->line_pitch;
    if (w->thread < rows) {
        ROLLED (int term = terms; term % GANG_TERMS != 0; term++)
            to[term * pitch + w->thread] = zero();
    }
}

DEVICE number *left_slice(const staged_arguments *p, const member_work *w, int stage) {
    return w->room + stage * p->slice_terms * (p->left_pitch + p->right_pitch);
}

DEVICE number *right_slice(const staged_arguments *p, const member_work *w, int stage) {
    return left_slice(p, w, stage) + p->slice_terms * p->left_pitch;
}

/* Starts the slice from term `first` on, if there is one, and commits the copies. */
DEVICE void request_slice(const staged_arguments *p, const member_work *w, int stage,
                          int64_t first) {
    const matmul_arguments *m = &p->product;
    if (w->is_present && first < m->terms) {
        int terms = (int)least(m->terms - first, p->slice_terms);
        request_terms(&m->left, &p->left, w, left_slice(p, w, stage), first, terms);
        request_terms(&m->right, &p->right, w, right_slice(p, w, stage), first, terms);
    }
    commit_copies();
}

/* ---- C ---- */

/* A thread takes a column. */
DEVICE void prefetch_old(const matmul_arguments *m, const member_work *w) {
    if (!w->is_present || w->thread >= (int)m->right.rows || equals(value_of(m->beta), 0)) return;
    const number *column =
        member_at(&m->c.first, opaque_64(w->member)) + opaque_32(w->thread) * m->c.column_step;
    ROLLED (int row = 0; row < (int)m->left.rows; row += SECTOR_NUMBERS)
        prefetch_sector(column + row);
}

DEVICE void update_turns(int turns, const crew_cover *cover, member_walk *walk, number alpha,
                         number beta, bool conjugates) {
    number *places[TURNS_TOGETHER];
    number sums[TURNS_TOGETHER];
    number old[TURNS_TOGETHER];
    UNROLLED (turn, turns) {
        places[turn] = walk->in_matrix;
        old[turn] = equals(beta, 0) ? zero() : *walk->in_matrix;
        sums[turn] = conjugated_if(conjugates, *walk->in_room);
        end_turn(cover, walk);
    }
    UNROLLED (turn, turns) *places[turn] = new_element(alpha, sums[turn], beta, old[turn]);
}

DEVICE void update_member(const staged_arguments *p, const member_work *w) {
    const matmul_arguments *m = &p->product;
    number alpha = alpha_of(m);
    number beta = value_of(m->beta);
    member_walk walk = start_walk(&p->c, w, member_at(&m->c.first, opaque_64(w->member)),
                                  m->c.column_step, w->room, (int)m->right.rows, (int)m->left.rows);
    TAKE_ALL_TURNS(update_turns, &p->c, &walk, alpha, beta, m->left.conjugated);
}

/* ---- One member ---- */

DEVICE bool has_sums(const staged_arguments *p, const member_work *w, seat s) {
    return w->is_present && s.gang_across < p->gangs_across;
}

/* Leaves the sums in the room. If the left factor is conjugated, they are the conjugates of what is
 * wanted, since conj(a) b = conj(a conj(b)).
 *
 * Each turn of the loop multiplies one slice, and then requests the next but one in its place. The
 * first two turns only request. */
DEVICE void sum_member(const staged_arguments *p, const member_work *w) {
    const matmul_arguments *m = &p->product;
    bool conjugates = IS_COMPLEX && m->left.conjugated != m->right.conjugated;
    staged_sums sums;
    UNROLLED (j, STAGED_COLUMNS)
        UNROLLED (i, STAGED_ROWS) sums[j][i] = zero();
    int stage = 0;
    ROLLED (int64_t first = -2 * p->slice_terms; first < m->terms; first += p->slice_terms) {
        if (first >= 0) {
            seat s = seat_of(p, opaque_32(w->thread));
            int terms = (int)least(m->terms - first, p->slice_terms);
            const number *left = left_slice(p, w, stage);
            const number *right = right_slice(p, w, stage);
            await_copies(1);
            __syncthreads();
            if (has_sums(p, w, s) && conjugates)
                multiply_slice(true, p, s, left, right, terms, sums);
            else if (has_sums(p, w, s))
                multiply_slice(false, p, s, left, right, terms, sums);
            __syncthreads();
        }
        request_slice(p, w, stage, first + 2 * p->slice_terms);
        if (first == -p->slice_terms) prefetch_old(m, w);
        stage = 1 - stage;
    }
    seat s = seat_of(p, opaque_32(w->thread));
    if (has_sums(p, w, s)) lay_out_sums(p, s, w->room, sums);
    __syncthreads();
}

SHAPED_KERNEL(multiply_staged_members, staged_arguments, STAGED_THREADS, STAGED_BLOCKS) {
    const matmul_arguments *m = &p.product;
    if (leaves_c_alone(m)) return;
    EACH_ITEM (p) {
        int thread = (int)opaque_32(threadIdx.x);
        int crew = small_quotient(thread, p.crew_threads);
        member_work w = {.member = item * p.crews + crew,
                         .is_present = crew < p.crews && item * p.crews + crew < m->members,
                         .thread = thread - crew * p.crew_threads.value,
                         .room = shared_room(crew * p.crew_room)};
        /* With an alpha of 0, the factors are not read and the sums are not used. */
        if (!equals(alpha_of(m), 0)) sum_member(&p, &w);
        if (w.is_present) update_member(&p, &w);
        __syncthreads();
    }
}
