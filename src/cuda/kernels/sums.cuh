/* The sums that one thread holds of a level-3 product, and their way into C. */
#pragma once

#include "cuda/kernels/staging.cuh"

enum { MOST_OWN = 8 }; /* rows or columns that a thread has */

/* How some rows, or columns, are shared: each of `threads` takes `own`, in runs of neighbours. */
typedef struct {
    int threads, own, run, thread;
} share;

DEVICE int position_of(share s, int k) {
    return (k / s.run * s.threads + s.thread) * s.run + k % s.run;
}

typedef number tile_sums[MOST_OWN][MOST_OWN];

#define EACH_SUM(down, across)                                                                     \
    UNROLLED (j, (across).own)                                                                     \
        UNROLLED (i, (down).own)

DEVICE number alpha_of(const matmul_arguments *p) {
    if (p->gate && equals(*p->gate, 0)) return zero();
    return conjugated_if(p->alpha_conjugated, value_of(p->alpha));
}

/* Then not even a Hermitian diagonal is stored. */
DEVICE bool leaves_c_alone(const matmul_arguments *p) {
    return equals(alpha_of(p), 0) && equals(value_of(p->beta), 1);
}

/* C, or a split's matrix in the workspace. */
typedef struct {
    number *c;
    int64_t row_step, column_step;
    number alpha, beta;
    bool real_diagonal;
} destination;

DEVICE destination c_of(const matmul_arguments *p, int64_t member) {
    number *c = (number *)member_at(&p->c.first, member);
    bool hermitian = p->c_shape == HERMITIAN;
    return (destination){c,           p->c.row_step,     p->c.column_step,
                         alpha_of(p), value_of(p->beta), hermitian};
}

DEVICE destination split_of(const matmul_arguments *p, int64_t split) {
    number *sums = p->workspace + split * p->left.rows * p->right.rows;
    return (destination){sums, 1, p->left.rows, from_real(1), zero(), false};
}

/* A tile's piece of one column. Rows count from its top, and C has those from `begin` to `end`. */
typedef struct {
    number *top;
    int begin, end;
    int real_row; /* that lies on a Hermitian diagonal, if any does */
} piece;

DEVICE piece piece_of(const matmul_arguments *p, const destination *d, int64_t top, int64_t j) {
    int diagonal = (int)most(least(j - top, TILE_ROWS), -1);
    piece c = {d->c + top * d->row_step + j * d->column_step, 0,
               (int)least(p->left.rows - top, TILE_ROWS), d->real_diagonal ? diagonal : -1};
    if (p->c_shape != GENERAL && p->c_lower) c.begin = diagonal;
    if (p->c_shape != GENERAL && !p->c_lower && diagonal < c.end) c.end = diagonal + 1;
    return c;
}

DEVICE bool has_row(piece c, int i) { return i >= c.begin && i < c.end; }

/* All the loads go first, so that they are in flight together. */
DEVICE void update_piece(bool by_packs, const destination *d, piece c, share down,
                         const number *sums) {
    int run = by_packs ? PACK : 1;
    pack held[MOST_OWN];
    UNROLLED (k, down.own / run) {
        int i = position_of(down, k * run);
        UNROLLED (e, run) held[k].e[e] = zero();
        if (equals(d->beta, 0)) continue;
        if (by_packs)
            held[k] = *(const pack *)(c.top + i);
        else if (has_row(c, i))
            held[k].e[0] = c.top[i * d->row_step];
    }
    UNROLLED (k, down.own / run) {
        int i = position_of(down, k * run);
        UNROLLED (e, run) {
            number old = i + e == c.real_row ? real_part(held[k].e[e]) : held[k].e[e];
            number result = updated(d->alpha, sums[k * run + e], d->beta, &old, 0);
            held[k].e[e] = i + e == c.real_row ? real_part(result) : result;
        }
        if (by_packs)
            *(pack *)(c.top + i) = held[k];
        else if (has_row(c, i))
            c.top[i * d->row_step] = held[k].e[0];
    }
}

/* The columns move up one at a time, because registers cannot be indexed in a rolled loop. */
DEVICE void store_sums(const matmul_arguments *p, const destination *d, share down, share across,
                       int64_t top, int64_t left, tile_sums sums) {
    bool has_packs =
        PACK > 1 && down.run == PACK && d->row_step == 1 && packs_are_aligned(d->c, d->column_step);
    ROLLED (int k = 0; k < across.own; k++) {
        down.thread = (int)anew(down.thread);
        int64_t column = left + position_of(across, k);
        if (column >= p->right.rows) return;
        piece c = piece_of(p, d, top, column);
        if (has_packs && has_row(c, position_of(down, 0)) &&
            has_row(c, position_of(down, down.own - 1)))
            update_piece(true, d, c, down, sums[0]);
        else
            update_piece(false, d, c, down, sums[0]);
        UNROLLED (j, across.own - 1)
            UNROLLED (i, down.own) sums[j][i] = sums[j + 1][i];
    }
}

/* Adds the splits in order. With none, this alone scales C. */
KERNEL(finish_matmul, matmul_arguments, 4) {
    if (leaves_c_alone(&p)) return;
    int64_t elements = p.left.rows * p.right.rows;
    int64_t splits = equals(alpha_of(&p), 0) ? 0 : p.splits;
    EACH_ITEM (p) {
        int64_t member = (item * THREADS + threadIdx.x) / elements;
        int64_t at = (item * THREADS + threadIdx.x) % elements;
        if (member >= p.members) continue;
        destination d = c_of(&p, member);
        piece c = piece_of(&p, &d, at % p.left.rows, at / p.left.rows);
        if (!has_row(c, 0)) continue;
        number sum = zero();
        for (int64_t split = 0; split < splits; split++)
            sum = add(sum, p.workspace[split * elements + at]);
        share one = {1, 1, 1, 0};
        update_piece(false, &d, c, one, &sum);
    }
}
