/* The routines of level 1 that write vectors. One kernel serves them all: they are bound by the
 * memory, and every thread takes the same branches.
 *
 * An item is one piece of the vectors. Neighbouring threads take neighbouring packs of it, and a
 * thread loads all its packs before it stores any:
 *
 *     pack of the piece    0   1  ... 255 | 256 257 ... 511 | ...      VECTOR_PACKS times
 *     thread               0   1  ... 255 |  0   1  ... 255 | ...
 *
 * A piece that is strided, misaligned or incomplete is shared in the same way, by single elements.
 * If an update depends on those before it, thread 0 of a single block does them all in order. */
#pragma once

#include "cuda/kernels/operands.cuh"
#include "cuda/vector/arguments.h"

/* The kind of an update that its factors have turned into nothing. */
#define NO_UPDATE UPDATE_KINDS

/* A thread that cannot load packs has this many elements of each vector in flight. */
enum { SINGLES_IN_FLIGHT = SCALAR_BYTES == 4 ? 8 : 4 };
static_assert(VECTOR_PACKS * PACK % SINGLES_IN_FLIGHT == 0, "singles cover a piece exactly");

/* An update, after a look at its factors. */
typedef struct {
    int kind;
    number alpha, beta;
    real h11, h21, h12, h22; /* of (x, y) = H (x, y). h11 is also the real part of alpha. */
    bool reads_x, reads_y;
} formula;

DEVICE bool applies_matrix(int kind) {
    return kind == ROTATE || kind == ROTATE_BY_COMPLEX || kind == TRANSFORM;
}
DEVICE bool adds_to_y(int kind) { return kind == AXPY || kind == AXPBY; }
DEVICE bool stores_x(int kind) { return kind == SWAP || applies_matrix(kind); }

/* rotm's flag tells which entries of H are given. The others are not read. */
DEVICE void read_transform(const multiplier *parameters, formula *f) {
    real flag = re_of(value_of(parameters[H_FLAG]));
    bool unit_diagonal = flag == UNIT_DIAGONAL;
    bool off_diagonal_given = unit_diagonal || flag < 0;
    f->h11 = unit_diagonal ? 1 : re_of(value_of(parameters[H11]));
    f->h22 = unit_diagonal ? 1 : re_of(value_of(parameters[H22]));
    f->h21 = off_diagonal_given ? re_of(value_of(parameters[H21])) : -1;
    f->h12 = off_diagonal_given ? re_of(value_of(parameters[H12])) : 1;
    if (flag == IDENTITY) f->kind = NO_UPDATE;
}

/* A factor of 0 or 1 changes what is read and written. The entrances have seen to that for factors
 * on the host, and this does the same for those on the device. */
DEVICE formula formula_of(const update_arguments *p) {
    number alpha = value_of(p->factors[0]);
    number beta = p->kind == AXPY ? from_real(1) : value_of(p->factors[1]);
    real cosine = re_of(alpha);
    real sine = re_of(beta);
    formula f = {.kind = p->kind,
                 .alpha = alpha,
                 .beta = beta,
                 .h11 = cosine,
                 .h21 = -sine,
                 .h12 = sine,
                 .h22 = cosine,
                 .reads_x = p->x != NULL};
    if (!IS_COMPLEX && p->kind == TRANSFORM) read_transform(p->factors, &f);
    if (adds_to_y(p->kind)) {
        f.reads_x = !equals(alpha, 0);
        if (equals(beta, 0)) f.kind = f.reads_x ? SCALE : FILL;
        if (equals(beta, 1)) f.kind = f.reads_x ? AXPY : NO_UPDATE;
    }
    bool scales = p->kind == SCALE || p->kind == SCALE_BY_REAL;
    if (scales && equals(alpha, 1) && p->factors[0].on_device) f.kind = NO_UPDATE;
    f.reads_y = adds_to_y(f.kind) || stores_x(f.kind);
    return f;
}

/* Turns the old x and y into the new ones. One that is not read comes as 0. */
DEVICE void apply_formula(const formula *f, number *x, number *y) {
    number old_x = *x;
    number old_y = *y;
    if (applies_matrix(f->kind)) {
        *x = multiply_add_real(f->h11, old_x, real_multiple(f->h12, old_y));
        *y = multiply_add_real(f->h22, old_y, real_multiple(f->h21, old_x));
        if (im_of(f->beta) != 0) { /* A complex s and -conj(s) have the same imaginary part. */
            *x = multiply_add_imaginary(f->beta, old_y, *x);
            *y = multiply_add_imaginary(f->beta, old_x, *y);
        }
    } else if (adds_to_y(f->kind)) {
        if (f->kind == AXPBY) old_y = scaled(f->beta, old_y);
        *y = f->reads_x ? add_scaled(f->alpha, old_x, old_y) : old_y;
    } else {
        *x = old_y; /* which only a swap stores */
        *y = f->kind == SCALE           ? scaled(f->alpha, old_x)
             : f->kind == SCALE_BY_REAL ? real_multiple(f->h11, old_x)
                                        : old_x;
    }
}

/* Updates up to `count` elements, THREADS apart. As in the reference, x is stored after y, which
 * decides the result where the two overlap. */
DEVICE void update_singly(int count, const update_arguments *p, const formula *f, int64_t first) {
    number x[SINGLES_IN_FLIGHT];
    number y[SINGLES_IN_FLIGHT];
    UNROLLED (k, count) {
        int64_t i = first + k * THREADS;
        x[k] = f->reads_x && i < p->n ? p->x[i * p->incx] : zero();
        y[k] = f->reads_y && i < p->n ? p->y[i * p->incy] : zero();
    }
    UNROLLED (k, count) {
        int64_t i = first + k * THREADS;
        apply_formula(f, &x[k], &y[k]);
        if (i < p->n) p->y[i * p->incy] = y[k];
        if (i < p->n && stores_x(f->kind)) p->x[i * p->incx] = x[k];
    }
}

/* Updates a thread's packs of a whole piece. The pointers are to its first ones. */
DEVICE void update_packs(const formula *f, pack *x_packs, pack *y_packs) {
    pack x[VECTOR_PACKS];
    pack y[VECTOR_PACKS];
    UNROLLED (k, VECTOR_PACKS) {
        UNROLLED (e, PACK) {
            y[k].e[e] = zero();
            x[k].e[e] = zero();
        }
        if (f->reads_x) x[k] = x_packs[k * THREADS];
        if (f->reads_y) y[k] = y_packs[k * THREADS];
    }
    UNROLLED (k, VECTOR_PACKS) {
        UNROLLED (e, PACK) apply_formula(f, &x[k].e[e], &y[k].e[e]);
        y_packs[k * THREADS] = y[k];
        if (stores_x(f->kind)) x_packs[k * THREADS] = x[k];
    }
}

KERNEL(update_vectors, update_arguments, 3) {
    formula f = formula_of(&p);
    if (f.kind == NO_UPDATE) return;
    if (p.in_order) {
        if (threadIdx.x > 0) return;
        ROLLED (int64_t i = 0; i < p.n; i++) update_singly(1, &p, &f, i);
        return;
    }

    bool y_in_packs = p.incy == 1 && packs_are_aligned(p.y, 0);
    bool in_packs = y_in_packs && (!p.x || (p.incx == 1 && packs_are_aligned(p.x, 0)));
    EACH_ITEM (p) {
        int64_t first = item * PIECE_LENGTH;
        int64_t own = first + threadIdx.x * PACK;
        if (in_packs && first + PIECE_LENGTH <= p.n) {
            update_packs(&f, (pack *)(p.x ? p.x + own : NULL), (pack *)(p.y + own));
        } else {
            ROLLED (int k = 0; k < VECTOR_PACKS * PACK; k += SINGLES_IN_FLIGHT)
                update_singly(SINGLES_IN_FLIGHT, &p, &f, first + k * THREADS + threadIdx.x);
        }
    }
}
