/* From a region's sums to C.
 *
 * The threads first lay their sums out as a matrix: in the workspace if the region is split, and
 * otherwise in shared memory. From there the block takes them in the order of C's addresses, with
 * many loads of C in flight. It goes by packs where C allows that, and otherwise by numbers. */
#pragma once

#include "cuda/kernels/matmul/factors.cuh"
#include "cuda/kernels/matmul/places.cuh"
#include "cuda/kernels/matmul/register_block.cuh"

/* Stores the thread's sums of the first `columns` columns. The pitch counts packs. */
DEVICE void lay_out_sums(share down, share across, register_block sums, int columns, pack *to,
                         int pitch) {
    to += position_of(across, 0) * pitch + down.thread;
    UNROLLED (j, across.own) {
        int further = position_of(across, j) - position_of(across, 0);
        UNROLLED (k, down.own / PACK) {
            pack run;
            UNROLLED (e, PACK) run.e[e] = sums[j][k * PACK + e];
            if (position_of(across, j) < columns) to[further * pitch + k * down.threads] = run;
        }
    }
}

/* A region of C, whose elements become alpha sum + beta old. (i, j) counts from its corner. */
typedef struct {
    number *corner;
    int64_t row_step, column_step;
    number alpha, beta;
    int rows, columns;   /* that are inside C */
    int lowest, highest; /* of the i - j that are in C's stored half */
    int real_diagonal;   /* the i - j of a Hermitian diagonal, or one that no element has */
    bool by_packs;       /* each column that is inside consists of whole, aligned packs */
} target;

DEVICE target target_of(int rows, int columns, const matmul_arguments *p, region r) {
    number *c = (number *)member_at(&p->c.first, r.member);
    bool is_half = p->c_shape != GENERAL;
    /* The i - j of C's diagonal, or one just outside the region. */
    int diagonal = (int)most(least(r.left - r.top, rows), -columns);
    bool meets_diagonal = is_half && diagonal > -columns && diagonal < rows;
    int rows_inside = (int)least(p->left.rows - r.top, rows);
    return (target){.corner = c + r.top * p->c.row_step + r.left * p->c.column_step,
                    .row_step = p->c.row_step,
                    .column_step = p->c.column_step,
                    .alpha = alpha_of(p),
                    .beta = value_of(p->beta),
                    .rows = rows_inside,
                    .columns = (int)least(p->right.rows - r.left, columns),
                    .lowest = is_half && p->c_lower ? diagonal : -columns,
                    .highest = is_half && !p->c_lower ? diagonal : rows,
                    .real_diagonal = p->c_shape == HERMITIAN ? diagonal : rows,
                    .by_packs = p->c.row_step == 1 && packs_are_aligned(c, p->c.column_step) &&
                                rows_inside % PACK == 0 && !meets_diagonal};
}

/* The elements that C has on a way down or across the region, by their distance from its start. */
typedef struct {
    int begin, length;
    int real_at; /* where the way crosses a Hermitian diagonal, if it does */
} stretch;

DEVICE stretch stretch_of(const target *t, bool downwards, int i, int j) {
    int begin = downwards ? t->lowest - (i - j) : i - j - t->highest;
    int end = downwards ? (int)least(t->highest - (i - j) + 1, t->rows - i)
                        : (int)least(i - j - t->lowest + 1, t->columns - j);
    bool is_inside = i < t->rows && j < t->columns && begin < end;
    return (stretch){.begin = begin,
                     .length = is_inside ? end - begin : 0,
                     .real_at = downwards ? t->real_diagonal - (i - j) : i - j - t->real_diagonal};
}

DEVICE bool has_place(stretch s, int distance) {
    return (unsigned)(distance - s.begin) < (unsigned)s.length;
}

/* A Hermitian diagonal has no imaginary part, neither going in nor coming out. */
DEVICE number as_stored(stretch s, int distance, number x) {
    return distance == s.real_at ? real_part(x) : x;
}

/* These two are the CPU's steps, down to the sign of a zero. With a beta of 0, `old` may be any. */

DEVICE number beta_times(const target *t, number old) {
    return equals(t->beta, 0) ? zero() : scaled(t->beta, old);
}

DEVICE number with_sum_entered(const target *t, number sum, number c) {
    return equals(t->alpha, 0) ? c : add_scaled(t->alpha, sum, c);
}

/* These two move a pack, or only its first number. Here and below, `by_packs` is a constant. */

DEVICE pack load_run(bool by_packs, const number *from) {
    if (by_packs) return *(const pack *)from;
    pack run = {{*from}};
    return run;
}

DEVICE void store_run(bool by_packs, number *to, pack run) {
    if (by_packs)
        *(pack *)to = run;
    else
        *to = run.e[0];
}

/* In each turn the block takes a few whole columns, so a thread goes across the region. If C's
 * memory runs along the rows, it takes rows, and a thread goes down. */
DEVICE void deliver_runs(bool by_packs, region_shape s, const target *t, bool by_rows,
                         const number *sums) {
    enum { IN_FLIGHT = 8 * PACK }; /* numbers of C, for each thread */
    int run = by_packs ? PACK : 1;
    int turns = s.rows * s.columns / (s.threads * run);
    int together = turns < IN_FLIGHT / run ? turns : IN_FLIGHT / run;
    unsigned at = opaque_32(threadIdx.x) * run;
    int i = (int)(by_rows ? at / s.columns : at % s.rows);
    int j = (int)(by_rows ? at % s.columns : at / s.rows);
    stretch held = stretch_of(t, by_rows, i, j);
    stretch read = held;
    if (equals(t->beta, 0)) read.length = 0;
    int gap = s.threads * run / (by_rows ? s.columns : s.rows); /* between two turns' places */
    int64_t c_bytes = gap * (by_rows ? t->row_step : t->column_step) * SCALAR_BYTES;
    int sums_gap = gap * (by_rows ? 1 : SUMS_PITCH(s));
    const char *from = (const char *)(t->corner + i * t->row_step + j * t->column_step);
    char *to = (char *)from;
    sums += i + j * SUMS_PITCH(s);

    ROLLED (int done = 0; done < turns * gap; done += together * gap) {
        pack old[IN_FLIGHT];
        UNROLLED (turn, together) {
            UNROLLED (e, run) old[turn].e[e] = zero();
            if (has_place(read, done + turn * gap))
                old[turn] = load_run(by_packs, (const number *)from);
            from += opaque_64(c_bytes);
        }
        UNROLLED (turn, together) {
            int distance = done + turn * gap;
            pack c = load_run(by_packs, sums);
            UNROLLED (e, run) {
                number start = beta_times(t, as_stored(held, distance, old[turn].e[e]));
                c.e[e] = as_stored(held, distance, with_sum_entered(t, c.e[e], start));
            }
            if (has_place(held, distance)) store_run(by_packs, (number *)to, c);
            to += opaque_64(c_bytes);
            sums += sums_gap;
        }
    }
}

/* `sums` is the matrix in shared memory. */
DEVICE void deliver(region_shape s, const target *t, bool by_rows, const number *sums) {
    if (PACK > 1 && t->by_packs)
        deliver_runs(true, s, t, false, sums);
    else
        deliver_runs(false, s, t, by_rows, sums);
}
