/* Narrow bands in BLAS band storage. A block copies the columns that its rows need into
 * shared memory, in the order of their addresses, and each thread then follows its own rows.
 * A symmetric or Hermitian one is taken twice, the second time from the cache and as its mirror.
 *
 * In place, the borders of x that a neighbour overwrites are first saved in the workspace. */
#pragma once

#include "cuda/kernels/matvec.cuh"

enum {
    PASS_TERMS = 128 / SCALAR_BYTES, /* diagonals in shared memory at once */
    LOADS_IN_FLIGHT = SCALAR_BYTES == 16 ? 4 : 8,
};

/* Where the border of the rows from `top` on begins in x. */
DEVICE int64_t border_start(const matvec_arguments *p, int64_t top) {
    return p->first_term < 0 ? top - p->reach : top + p->rows_per_item;
}

KERNEL(save_borders, matvec_arguments, 4) {
    EACH_ITEM (p) {
        int64_t part = 0;
        matvec_arguments own = member_for(&p, item, &part);
        int64_t at = part * THREADS + threadIdx.x;
        int64_t j = border_start(&p, at / p.reach * p.rows_per_item) + at % p.reach;
        if (at < p.member_workspace && j >= 0 && j < p.n) own.workspace[at] = own.x[j * p.incx];
    }
}

/* window[w] is the old x[top + first_term + w]. */
DEVICE void load_window(const matvec_arguments *p, int64_t part, int rows, number *window) {
    int64_t top = part * p->rows_per_item;
    for (int w = threadIdx.x; w < rows + p->terms - 1; w += THREADS) {
        int64_t j = top + p->first_term + w;
        if (j < 0 || j >= p->inputs) continue;
        bool saved = p->workspace && (j < top || j >= top + rows);
        window[w] =
            saved ? p->workspace[part * p->reach + j - border_start(p, top)] : p->x[j * p->incx];
    }
}

/* Some consecutive terms of a block's rows. */
typedef struct {
    int64_t top, first_column; /* the first row, and its first column of op(A) */
    int rows, terms;
    int pitch; /* from one stored column to the next in shared memory; odd, to spread the banks */
    bool transposed, conjugated;
} pass;

/* Transposed, stored column c holds the terms of row c. Otherwise it holds one term each of the
 * rows up to c, last term first. */
DEVICE void load_columns(const matvec_arguments *p, const pass *s, number *columns) {
    int64_t lda = p->a.step + 1;
    const number *corner =
        s->transposed ? first_of(p->a) + s->first_column + s->top * p->a.step
                      : first_of(p->a) + (s->top - (s->terms - 1)) + s->first_column * p->a.step;
    int count = s->transposed ? s->rows : s->rows + s->terms - 1;
    /* The range of r + t, for row r's term t, that lies inside the matrix. */
    int first = (int)least(most(-s->first_column, 0), count + s->terms);
    int end = (int)most(least(p->inputs - s->first_column, count + s->terms), 0);
    int c = (int)threadIdx.x / s->terms, u = (int)threadIdx.x % s->terms;
    while (c < count) {
        number loaded[LOADS_IN_FLIGHT];
        int place[LOADS_IN_FLIGHT];
        UNROLLED (turn, LOADS_IN_FLIGHT) {
            int r = s->transposed ? c : c - (s->terms - 1 - u), column = s->transposed ? c + u : c;
            bool held = r >= 0 && r < s->rows && column >= first && column < end;
            loaded[turn] = held ? corner[c * lda + u] : zero();
            place[turn] = held ? c * s->pitch + u : -1;
            c += THREADS / s->terms;
            u += THREADS % s->terms;
            if (u >= s->terms) {
                u -= s->terms;
                c++;
            }
        }
        UNROLLED (turn, LOADS_IN_FLIGHT)
            if (place[turn] >= 0) columns[place[turn]] = loaded[turn];
    }
}

DEVICE number add_terms(const matvec_arguments *p, const pass *s, const number *columns,
                        const number *x, int r, number sum) {
    int start = s->transposed ? r * s->pitch : r * s->pitch + s->terms - 1;
    int stride = s->transposed ? 1 : s->pitch - 1;
    int end = (int)most(least(p->inputs - (s->first_column + r), s->terms), 0);
    int real_term = p->a.structure == HERMITIAN ? (int)(s->top - s->first_column) : -1;
    for (int t = (int)least(most(-(s->first_column + r), 0), end); t < end; t++) {
        number a = conjugated_if(s->conjugated, columns[start + t * stride]);
        sum = multiply_add(t == real_term ? real_part(a) : a, x[r + t], sum);
    }
    return sum;
}

/* Chooses the terms from t on, in about equal passes that keep to one half of a mirrored band. */
DEVICE void plan_pass(const matvec_arguments *p, int t, pass *s) {
    int end = (int)p->terms;
    bool mirror = false;
    if (p->adds && p->dots) {
        int second_half = (int)p->reach + p->a.lower;
        mirror = (t >= second_half) == p->a.lower;
        if (t < second_half) end = second_half;
    }
    int passes = (end - t + PASS_TERMS - 1) / PASS_TERMS;
    s->first_column = s->top + p->first_term + t;
    s->terms = (end - t + passes - 1) / passes;
    s->pitch = s->terms | 1;
    s->transposed = p->a.transposed || mirror;
    s->conjugated = p->a.conjugated != (mirror && p->a.structure == HERMITIAN);
}

DEVICE void multiply_rows(int rows_per_thread, const matvec_arguments *all, number *columns,
                          number *window) {
    bool multiplies = reads_a(all);
    EACH_ITEM (*all) {
        int64_t part = 0;
        matvec_arguments p = member_for(all, item, &part);
        pass s;
        s.top = part * p.rows_per_item;
        s.rows = (int)least(p.outputs - s.top, p.rows_per_item);
        if (multiplies) load_window(&p, part, s.rows, window);
        number sums[PACK];
        UNROLLED (k, rows_per_thread) sums[k] = zero();
        for (int t = 0; multiplies && t < p.terms; t += s.terms) {
            plan_pass(&p, t, &s);
            load_columns(&p, &s, columns);
            __syncthreads();
            UNROLLED (k, rows_per_thread) {
                int r = threadIdx.x + k * THREADS;
                if (r < s.rows) sums[k] = add_terms(&p, &s, columns, window + t, r, sums[k]);
            }
            __syncthreads();
        }
        p = member_for(all, item, &part); /* rather than keep y and z in registers all along */
        int64_t i = s.top + threadIdx.x;
        UNROLLED (k, rows_per_thread)
            if (i + k * THREADS < p.outputs) sums[k] = result_of(&p, i + k * THREADS, sums[k]);
        UNROLLED (k, rows_per_thread)
            if (i + k * THREADS < p.outputs) p.z[(i + k * THREADS) * p.incz] = sums[k];
    }
}

KERNEL(multiply_band, matvec_arguments, SCALAR_BYTES == 4 ? 4 : 3) {
    __shared__ number columns[(THREADS + PASS_TERMS) * (PASS_TERMS + 1)];
    __shared__ number window[THREADS + WIDEST_BAND];
    multiply_rows(1, &p, columns, window);
}

/* With so few diagonals, it takes more rows to keep enough loads in flight. */
KERNEL(multiply_thin_band, matvec_arguments, 3) {
    __shared__ number columns[(PACK * THREADS + THIN_BAND) * THIN_BAND];
    __shared__ number window[PACK * THREADS + THIN_BAND];
    multiply_rows(PACK, &p, columns, window);
}
