/* The routines of level 1 that write vectors, and rotg and rotmg. */
#pragma once

#include "cuda/kernels/core.cuh"
#include "cuda/vector_arguments.h"

enum { SINGLES_IN_FLIGHT = SCALAR_BYTES == 4 ? 8 : 4 };

/* An update, after a look at its factors. A kind of UPDATE_KINDS has nothing to do. */
typedef struct {
    int kind;
    number alpha, beta;
    real h11, h21, h12, h22;
    bool reads_x, reads_y;
} formula;

DEVICE void read_transform(const multiplier *h, formula *f) {
    real flag = re_of(value_of(h[H_FLAG]));
    bool unit_diagonal = flag == UNIT_DIAGONAL;
    bool off_diagonal_given = unit_diagonal || flag < 0;
    f->h11 = unit_diagonal ? 1 : re_of(value_of(h[H11]));
    f->h22 = unit_diagonal ? 1 : re_of(value_of(h[H22]));
    f->h21 = off_diagonal_given ? re_of(value_of(h[H21])) : -1;
    f->h12 = off_diagonal_given ? re_of(value_of(h[H12])) : 1;
    if (flag == IDENTITY) f->kind = UPDATE_KINDS;
}

/* This decides for factors on the device what the entrances do for those on the host. */
DEVICE formula formula_of(const update_arguments *p) {
    number alpha = value_of(p->factors[0]);
    number beta = p->kind == AXPY ? from_real(1) : value_of(p->factors[1]);
    real c = re_of(alpha), s = re_of(beta);
    formula f = {p->kind, alpha, beta, c, -s, s, c, p->x != NULL, false};
    if (!IS_COMPLEX && p->kind == TRANSFORM) read_transform(p->factors, &f);
    if (p->kind == AXPY || p->kind == AXPBY) {
        f.reads_x = !equals(alpha, 0);
        if (equals(beta, 0)) f.kind = f.reads_x ? SCALE : FILL;
        if (equals(beta, 1)) f.kind = f.reads_x ? AXPY : UPDATE_KINDS;
    }
    bool scales = p->kind == SCALE || p->kind == SCALE_BY_REAL;
    if (scales && equals(alpha, 1) && p->factors[0].on_device) f.kind = UPDATE_KINDS;
    f.reads_y = f.kind >= AXPY;
    return f;
}

/* What is not read comes as 0. */
DEVICE void apply_formula(const formula *f, number *x, number *y) {
    number a = *x;
    number b = *y;
    if (f->kind >= ROTATE) {
        *x = multiply_add_real(f->h11, a, real_multiple(f->h12, b));
        *y = multiply_add_real(f->h22, b, real_multiple(f->h21, a));
    } else if (f->kind == AXPY || f->kind == AXPBY) {
        if (f->kind == AXPBY) b = scaled(f->beta, b);
        *y = f->reads_x ? add_scaled(f->alpha, a, b) : b;
    } else {
        *x = b;
        *y = f->kind == SCALE           ? scaled(f->alpha, a)
             : f->kind == SCALE_BY_REAL ? real_multiple(f->h11, a)
                                        : a;
    }
}

/* Up to `count` elements, a block's width apart. As in the reference, x is stored last. */
DEVICE void update_singly(int count, const update_arguments *p, const formula *f, int64_t first) {
    number x[SINGLES_IN_FLIGHT], y[SINGLES_IN_FLIGHT];
    UNROLLED (k, count) {
        int64_t i = first + k * THREADS;
        x[k] = f->reads_x && i < p->n ? p->x[i * p->incx] : zero();
        y[k] = f->reads_y && i < p->n ? p->y[i * p->incy] : zero();
    }
    UNROLLED (k, count) {
        int64_t i = first + k * THREADS;
        apply_formula(f, &x[k], &y[k]);
        if (i < p->n) p->y[i * p->incy] = y[k];
        if (i < p->n && f->kind >= SWAP) p->x[i * p->incx] = x[k];
    }
}

DEVICE void update_packs(const formula *f, pack *x_packs, pack *y_packs) {
    pack x[VECTOR_PACKS], y[VECTOR_PACKS];
    UNROLLED (k, VECTOR_PACKS) {
        UNROLLED (e, PACK) x[k].e[e] = y[k].e[e] = zero();
        if (f->reads_x) x[k] = x_packs[k * THREADS];
        if (f->reads_y) y[k] = y_packs[k * THREADS];
    }
    UNROLLED (k, VECTOR_PACKS) {
        UNROLLED (e, PACK) apply_formula(f, &x[k].e[e], &y[k].e[e]);
        y_packs[k * THREADS] = y[k];
        if (f->kind >= SWAP) x_packs[k * THREADS] = x[k];
    }
}

KERNEL(update_vectors, update_arguments, 3) {
    formula f = formula_of(&p);
    if (f.kind == UPDATE_KINDS) return;
    if (p.in_order) {
        ROLLED (int64_t i = 0; i < p.n && threadIdx.x == 0; i++) update_singly(1, &p, &f, i);
        return;
    }
    bool in_packs = p.incy == 1 && packs_are_aligned(p.y, 0) &&
                    (!p.x || (p.incx == 1 && packs_are_aligned(p.x, 0)));
    EACH_ITEM (p) {
        int64_t first = item * VECTOR_ITEM;
        int64_t own = first + threadIdx.x * PACK;
        if (in_packs && first + VECTOR_ITEM <= p.n)
            update_packs(&f, (pack *)(p.x ? p.x + own : NULL), (pack *)(p.y + own));
        else
            ROLLED (int k = 0; k < VECTOR_PACKS * PACK; k += SINGLES_IN_FLIGHT)
                update_singly(SINGLES_IN_FLIGHT, &p, &f, first + k * THREADS + threadIdx.x);
    }
}

KERNEL(set_up_rotation, setup_arguments, 1) {
    if (threadIdx.x > 0) return;
    UNROLLED (k, SETUP_REALS)
        if (p.copy) p.copy[k] = p.given[k];
    real *const *v = p.operands;
    if (!p.modified) find_rotation(v[0], v[1], v[2], v[3]);
#if !IS_COMPLEX
    transform_setup setup = {v[0], v[1], v[2], v[3], v[4], NULL};
    if (p.modified) find_transform(&setup);
#endif
}
