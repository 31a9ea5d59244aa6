/* Narrow triangular bands in BLAS band storage. A block copies the columns that its rows need into
 * shared memory, in the order of their addresses, and each thread then follows its own rows.
 *
 * In place, a block's rows also read x that a neighbour overwrites. Those borders are saved in the
 * workspace first. */
#pragma once

#include "cuda/kernels/numbers.cuh"

enum {
    PASS_TERMS = 128 / SCALAR_BYTES, /* diagonals in shared memory at once */
    LOADS_IN_FLIGHT = 8,
};

/* Where the border of the rows from `top` on begins in x. */
DEVICE int64_t border_start(const matvec_arguments *p, int64_t top) {
    return p->first_term < 0 ? top - p->reach : top + p->rows_per_item;
}

KERNEL(save_borders, matvec_arguments, 4) {
    int64_t borders = (p.n + p.rows_per_item - 1) / p.rows_per_item;
    EACH_ITEM (p) {
        int64_t at = item * THREADS + threadIdx.x;
        int64_t j = border_start(&p, at / p.reach * p.rows_per_item) + at % p.reach;
        if (at < borders * p.reach && j >= 0 && j < p.n) p.workspace[at] = p.x[j * p.incx];
    }
}

/* window[w] is the old x[top + first_term + w]. */
DEVICE void load_window(const matvec_arguments *p, int64_t item, int rows, number *window) {
    int64_t top = item * p->rows_per_item;
    for (int w = threadIdx.x; w < rows + p->terms - 1; w += THREADS) {
        int64_t j = top + p->first_term + w;
        if (j < 0 || j >= p->n) continue;
        bool saved = p->workspace && (j < top || j >= top + rows);
        window[w] =
            saved ? p->workspace[item * p->reach + j - border_start(p, top)] : p->x[j * p->incx];
    }
}

/* Some consecutive terms of a block's rows. */
typedef struct {
    int64_t top, first_column; /* the first row, and its first column of op(A) */
    int rows, terms;
    int pitch; /* from one stored column to the next in shared memory; odd, to spread the banks */
} pass;

/* Transposed, stored column c holds the terms of row c. Otherwise it holds one term each of the
 * rows up to c, last term first. */
DEVICE void load_columns(const matvec_arguments *p, const pass *s, number *columns) {
    int64_t lda = p->step + 1;
    const number *corner = p->transposed
                               ? p->a + s->first_column + s->top * p->step
                               : p->a + (s->top - (s->terms - 1)) + s->first_column * p->step;
    int count = p->transposed ? s->rows : s->rows + s->terms - 1;
    /* The range of r + t, for row r's term t, that lies inside the matrix. */
    int first = (int)least(most(-s->first_column, 0), count + s->terms);
    int end = (int)most(least(p->n - s->first_column, count + s->terms), 0);
    int c = (int)threadIdx.x / s->terms;
    int u = (int)threadIdx.x % s->terms;
    while (c < count) {
        number loaded[LOADS_IN_FLIGHT];
        int place[LOADS_IN_FLIGHT];
        UNROLLED (turn, LOADS_IN_FLIGHT) {
            int r = p->transposed ? c : c - (s->terms - 1 - u);
            int column = p->transposed ? c + u : c;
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
    int start = p->transposed ? r * s->pitch : r * s->pitch + s->terms - 1;
    int stride = p->transposed ? 1 : s->pitch - 1;
    int end = (int)most(least(p->n - (s->first_column + r), s->terms), 0);
    for (int t = (int)least(most(-(s->first_column + r), 0), end); t < end; t++)
        sum =
            multiply_add(conjugated_if(p->conjugated, columns[start + t * stride]), x[r + t], sum);
    return sum;
}

DEVICE void multiply_rows(int rows_per_thread, const matvec_arguments *p, number *columns,
                          number *window) {
    int terms = (int)p->terms;
    int passes = (terms + PASS_TERMS - 1) / PASS_TERMS;
    int terms_per_pass = (terms + passes - 1) / passes;
    EACH_ITEM (*p) {
        pass s;
        s.top = item * p->rows_per_item;
        s.rows = (int)least(p->n - s.top, p->rows_per_item);
        load_window(p, item, s.rows, window);
        number sums[PACK];
        UNROLLED (k, rows_per_thread) sums[k] = zero();
        for (int t = 0; t < terms; t += terms_per_pass) {
            s.first_column = s.top + p->first_term + t;
            s.terms = (int)least(terms - t, terms_per_pass);
            s.pitch = s.terms | 1;
            load_columns(p, &s, columns);
            __syncthreads();
            UNROLLED (k, rows_per_thread) {
                int r = threadIdx.x + k * THREADS;
                if (r < s.rows) sums[k] = add_terms(p, &s, columns, window + t, r, sums[k]);
            }
            __syncthreads();
        }
        UNROLLED (k, rows_per_thread) {
            int64_t i = s.top + threadIdx.x + k * THREADS;
            if (i < p->n) p->z[i * p->incz] = p->unit ? add(sums[k], p->x[i * p->incx]) : sums[k];
        }
    }
}

KERNEL(multiply_band, matvec_arguments, SCALAR_BYTES == 16 ? 3 : 4) {
    __shared__ number columns[(THREADS + PASS_TERMS) * (PASS_TERMS + 1)];
    __shared__ number window[THREADS + WIDEST_BAND];
    multiply_rows(1, &p, columns, window);
}

/* With so few diagonals, it takes more rows to keep enough loads in flight. */
KERNEL(multiply_thin_band, matvec_arguments, SCALAR_BYTES == 16 ? 3 : 4) {
    __shared__ number columns[(PACK * THREADS + THIN_BAND) * THIN_BAND];
    __shared__ number window[PACK * THREADS + THIN_BAND];
    multiply_rows(PACK, &p, columns, window);
}
