/* Products with a narrow band in BLAS band storage, by rows.
 *
 * An item is a range of rows, which go to the threads in turn. A thread sums each of its rows as
 * one chain. In band storage a row's elements are far apart, so the block first copies the stored
 * columns that it needs into shared memory, in the order of their addresses. It does so in passes,
 * each for some of the diagonals. With three rows r and three terms t, a pass copies:
 *
 *                 op(A) = A                                     op(A) = A^T
 *     column    c = 0     1     2     3     4               c = 0     1     2
 *     u = 0         .     .   r0 t2 r1 t2 r2 t2               r0 t0 r1 t0 r2 t0
 *     u = 1         .   r0 t1 r1 t1 r2 t1   .                 r0 t1 r1 t1 r2 t1
 *     u = 2       r0 t0 r1 t0 r2 t0   .     .                 r0 t2 r1 t2 r2 t2
 *
 * A symmetric or Hermitian band is read in both ways, the second time from the cache.
 *
 * A block also copies the window of x that its rows reach. In place, a neighbouring block may have
 * overwritten the border of that window, so an earlier launch saves all borders in the workspace.
 */
#pragma once

#include "cuda/kernels/matvec/common.cuh"

enum {
    /* The most diagonals in a pass. With THREADS rows they take about 36 KiB of shared memory. */
    PASS_TERMS = BANK_SWEEP_BYTES / SCALAR_BYTES,
    LOADS_IN_FLIGHT = SCALAR_BYTES == 16 ? 4 : 8,
    NOT_HELD = -1,
};
static_assert((int)WIDEST_THIN_BAND <= (int)PASS_TERMS, "a thin band needs no second pass");
static_assert(WIDEST_THIN_BAND % 2 == 1, "a pitch, which is odd, is no greater than it");

/* ---- x ---- */

/* Where the border of the item whose first row is `top` begins in x. It is `reach` elements long,
 * and lies before the item's own elements or after them, as the triangle does. */
DEVICE int64_t border_start(const matvec_arguments *p, int64_t top) {
    return p->first_term < 0 ? top - p->reach : top + p->rows_per_item;
}

/* The workspace gets one border after another. A thread copies one element. */
KERNEL(save_borders, matvec_arguments, 4) {
    EACH_ITEM (p) {
        int64_t part = 0;
        matvec_arguments own = member_for(&p, item, &part);
        int64_t at = part * THREADS + threadIdx.x;
        int64_t border = at / p.reach;
        int64_t j = border_start(&p, border * p.rows_per_item) + at % p.reach;
        if (at < p.member_workspace && j >= 0 && j < p.n) own.workspace[at] = own.x[j * p.incx];
    }
}

/* Sets window[w] to the old x[top + first_term + w], where there is such an element. */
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

/* ---- Passes ---- */

/* Term t of row r is element (top + r, first_column + r + t) of op(A). */
typedef struct {
    int64_t top, first_column;
    int rows, terms;
    int pitch; /* from one column to the next in shared memory; odd, to use all banks */
    bool transposed, conjugated;
} pass;

/* Sets up the pass that starts after `done` terms. The passes are about equally long, and none
 * crosses from the stored half of a symmetric band to its mirror image. */
DEVICE void choose_pass(const matvec_arguments *p, int done, pass *s) {
    int end = (int)p->terms;
    bool mirror = false;
    if (p->adds && p->dots) {
        /* The diagonal goes with the stored half, which in a lower band is the first. */
        int second_half = (int)p->reach + (p->a.lower ? 1 : 0);
        mirror = (done >= second_half) == p->a.lower;
        if (done < second_half) end = second_half;
    }
    int passes = (end - done + PASS_TERMS - 1) / PASS_TERMS;
    s->first_column = s->top + p->first_term + done;
    s->terms = (end - done + passes - 1) / passes;
    s->pitch = s->terms | 1;
    s->transposed = p->a.transposed || mirror;
    s->conjugated = p->a.conjugated != (mirror && p->a.structure == HERMITIAN);
}

/* Copies element u of each column c, as drawn above, to columns[c*pitch + u]. The threads take the
 * elements in turn, and each keeps track of its c and u without dividing again. */
DEVICE void load_columns(const matvec_arguments *p, const pass *s, number *columns) {
    int64_t lda = p->a.step + 1;
    const number *corner =
        s->transposed ? first_of(p->a) + s->first_column + s->top * p->a.step
                      : first_of(p->a) + (s->top - (s->terms - 1)) + s->first_column * p->a.step;
    int count = s->transposed ? s->rows : s->rows + s->terms - 1;
    /* The range of r + t that lies inside the matrix. */
    int begin = (int)least(most(-s->first_column, 0), count + s->terms);
    int end = (int)most(least(p->inputs - s->first_column, count + s->terms), 0);

    int c = (int)threadIdx.x / s->terms;
    int u = (int)threadIdx.x % s->terms;
    while (c < count) {
        number loaded[LOADS_IN_FLIGHT];
        int places[LOADS_IN_FLIGHT];
        UNROLLED (turn, LOADS_IN_FLIGHT) {
            int r = s->transposed ? c : c - (s->terms - 1 - u);
            int r_plus_t = s->transposed ? c + u : c;
            bool held = r >= 0 && r < s->rows && r_plus_t >= begin && r_plus_t < end;
            loaded[turn] = held ? corner[c * lda + u] : zero();
            places[turn] = held ? c * s->pitch + u : NOT_HELD;
            c += THREADS / s->terms;
            u += THREADS % s->terms;
            if (u >= s->terms) {
                u -= s->terms;
                c++;
            }
        }
        UNROLLED (turn, LOADS_IN_FLIGHT)
            if (places[turn] >= 0) columns[places[turn]] = loaded[turn];
    }
}

/* Goes on with row r's chain, through those of the pass's terms that are inside the matrix. */
DEVICE number add_terms(const matvec_arguments *p, const pass *s, const number *columns,
                        const number *x, int r, number sum) {
    /* Term t is at columns[start + t*stride]. */
    int start = s->transposed ? r * s->pitch : r * s->pitch + s->terms - 1;
    int stride = s->transposed ? 1 : s->pitch - 1;
    int end = (int)most(least(p->inputs - (s->first_column + r), s->terms), 0);
    /* Of a Hermitian diagonal, only the real part counts. */
    int real_term = p->a.structure == HERMITIAN ? (int)(s->top - s->first_column) : -1;
    int begin = (int)least(most(-(s->first_column + r), 0), end);
    for (int t = begin; t < end; t++) {
        number a = conjugated_if(s->conjugated, columns[start + t * stride]);
        sum = multiply_add(t == real_term ? real_part(a) : a, x[r + t], sum);
    }
    return sum;
}

/* ---- The kernels ---- */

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
        for (int done = 0; multiplies && done < p.terms; done += s.terms) {
            choose_pass(&p, done, &s);
            load_columns(&p, &s, columns);
            __syncthreads();
            UNROLLED (k, rows_per_thread) {
                int r = threadIdx.x + k * THREADS;
                if (r < s.rows) sums[k] = add_terms(&p, &s, columns, window + done, r, sums[k]);
            }
            __syncthreads();
        }

        /* Finding the member again saves keeping its y and z in registers all along. */
        p = member_for(all, item, &part);
        int64_t first = s.top + threadIdx.x;
        UNROLLED (k, rows_per_thread) {
            int64_t i = first + k * THREADS;
            if (i < p.outputs) sums[k] = result_of(&p, i, sums[k]);
        }
        UNROLLED (k, rows_per_thread) {
            int64_t i = first + k * THREADS;
            if (i < p.outputs) p.z[i * p.incz] = sums[k];
        }
    }
}

/* A thread has one row. */
KERNEL(multiply_band, matvec_arguments, SCALAR_BYTES == 4 ? 4 : 3) {
    __shared__ number columns[(THREADS + PASS_TERMS) * (PASS_TERMS + 1)];
    __shared__ number window[THREADS + WIDEST_BAND];
    multiply_rows(1, &p, columns, window);
}

/* With so few diagonals, it takes PACK rows for each thread to keep enough loads in flight. */
KERNEL(multiply_thin_band, matvec_arguments, 3) {
    __shared__ number columns[(PACK * THREADS + WIDEST_THIN_BAND) * WIDEST_THIN_BAND];
    __shared__ number window[PACK * THREADS + WIDEST_THIN_BAND];
    multiply_rows(PACK, &p, columns, window);
}
