/* From a region's sums to C.
 *
 * The threads first lay their sums out as a matrix: in the workspace if the region is split, and
 * otherwise in shared memory. From there the block takes them in the order of C's addresses, with
 * many loads of C in flight. It goes by packs where C allows that, and otherwise by numbers. */
#pragma once

#include "cuda/kernels/matmul/places.cuh"
#include "cuda/kernels/matmul/results.cuh"

/* Stores the thread's sums of the first `columns` columns. Their runs are packs. */
DEVICE void lay_out_sums(share down, share across, register_block sums, int columns, number *to,
                         int pitch) {
    UNROLLED (j, across.own) {
        number *column = to + position_of(across, j) * pitch;
        if (position_of(across, j) >= columns) continue;
        UNROLLED (k, down.own / PACK) {
            pack run;
            UNROLLED (e, PACK) run.e[e] = sums[j][k * PACK + e];
            *(pack *)(column + position_of(down, k * PACK)) = run;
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

/* Here and below, `by_packs` is a constant, and may be true only if the target's is. */
DEVICE bool has_element(bool by_packs, const target *t, int i, int j) {
    return i < t->rows && j < t->columns &&
           (by_packs || (i - j >= t->lowest && i - j <= t->highest));
}

/* A Hermitian diagonal has no imaginary part, neither going in nor coming out. */
DEVICE number as_stored(bool by_packs, const target *t, int i, int j, number x) {
    return !by_packs && i - j == t->real_diagonal ? real_part(x) : x;
}

/* These two are the CPU's steps, down to the sign of a zero. With a beta of 0, `old` may be any. */

DEVICE number beta_times(const target *t, number old) {
    return equals(t->beta, 0) ? zero() : scaled(t->beta, old);
}

DEVICE number with_sum_entered(const target *t, number sum, number c) {
    return equals(t->alpha, 0) ? c : add_scaled(t->alpha, sum, c);
}

/* These two move a pack, or only its first number. */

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

/* In each turn the block takes a few whole columns, or rows if C's memory runs along those. */
DEVICE void deliver_runs(bool by_packs, region_shape s, const target *t, bool by_rows,
                         const number *sums) {
    enum { IN_FLIGHT = 8 };
    int run = by_packs ? PACK : 1;
    int turn_numbers = s.warps_down * s.warps_across * WARP * run;
    int turns = s.rows * s.columns / turn_numbers;
    int together = turns < IN_FLIGHT ? turns : IN_FLIGHT;
    unsigned at = opaque_32(threadIdx.x) * run;
    int i = (int)(by_rows ? at / s.columns : at % s.rows);
    int j = (int)(by_rows ? at % s.columns : at / s.rows);
    int down = by_rows ? turn_numbers / s.columns : 0;
    int across = by_rows ? 0 : turn_numbers / s.rows;
    number *c = t->corner + i * t->row_step + j * t->column_step;
    int64_t stride = down * t->row_step + across * t->column_step;

    ROLLED (int done = 0; done < turns && i < t->rows && j < t->columns; done += together) {
        pack old[IN_FLIGHT];
        UNROLLED (turn, together) {
            UNROLLED (e, run) old[turn].e[e] = zero();
            if (!equals(t->beta, 0) && has_element(by_packs, t, i + turn * down, j + turn * across))
                old[turn] = load_run(by_packs, c + turn * stride);
        }
        UNROLLED (turn, together) {
            pack result = load_run(by_packs, sums + i + j * SUMS_PITCH(s));
            UNROLLED (e, run) {
                number start = beta_times(t, as_stored(by_packs, t, i, j, old[turn].e[e]));
                result.e[e] = as_stored(by_packs, t, i, j, with_sum_entered(t, result.e[e], start));
            }
            if (has_element(by_packs, t, i, j)) store_run(by_packs, c, result);
            i += down;
            j += across;
            c += stride;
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
