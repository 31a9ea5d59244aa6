/* Householder's reflectors, in LAPACK's form, for any factorisation that is built on them.
 *
 * A reflector is H = I - tau v v^H. The product of a block of them is I - V T V^H, where V has the
 * v for its columns and T is a small triangle (Schreiber and Van Loan). V is a head and a tail:
 *
 *     forward: H(0) H(1) H(2)           backward: H(2) H(1) H(0)
 *         1 . .                             v v v    tail
 *         v 1 .    head                     v v v
 *         v v 1           T is upper        1 v v           T is lower
 *         v v v    tail                     . 1 v    head
 *         v v v                             . . 1
 *
 * The ones and the zeros of the head are not stored, and nor is the other half of T. */
#pragma once

#include "lapack/lapack.h"
#include "lapack/qr/oriented.h"

/* nrm2, for any length from 0. */
real norm_of(execution *e, int64_t length, out_vector x) PER_TYPE(norm_of);

/* larfg. Finds the H for which H^H (alpha, x) = (beta, 0), and returns its tau. beta replaces
 * alpha, and all of v but its 1 replaces x, which has `length` elements. Any finite numbers will
 * do. */
scalar find_reflector(execution *e, scalar *alpha, int64_t length, out_vector x)
    PER_TYPE(find_reflector);

/* V is op(v), which is `order` by `count`, and no wider than it is tall. */
typedef struct {
    matrix v;
    int64_t order, count;
    bool backward;
    const scalar *tau;
    bool tau_conjugated; /* Each reflector's tau is the conjugate of the one that is stored. */
} reflectors;

/* The forward reflectors that lie in all the columns of a. */
INLINE reflectors reflectors_in(oriented a, const scalar *tau) {
    return (reflectors){.v = as_operand(a), .order = a.rows, .count = a.columns, .tau = tau};
}

/* The same, or those whose conjugates lie in the rows of a, as gelqf leaves them. */
INLINE reflectors stored_reflectors(dense a, bool rowwise, const scalar *tau) {
    reflectors r = reflectors_in(turned_if(rowwise, a), tau);
    r.v.conjugated = IS_COMPLEX && rowwise;
    return r;
}

/* The reflectors conj(H). */
INLINE reflectors conjugated_reflectors(reflectors r) {
    r.v.conjugated = IS_COMPLEX && !r.v.conjugated;
    r.tau_conjugated = IS_COMPLEX && !r.tau_conjugated;
    return r;
}

INLINE scalar tau_of(const reflectors *r, int64_t j) {
    return conjugate_if(r->tau_conjugated, r->tau[j]);
}

INLINE range head_rows(const reflectors *r) {
    return r->backward ? (range){r->order - r->count, r->order} : (range){0, r->count};
}

INLINE range tail_rows(const reflectors *r) {
    return r->backward ? (range){0, r->order - r->count} : (range){r->count, r->order};
}

/* The rows on which some of the reflectors act. */
INLINE range rows_reflected(const reflectors *r, range some) {
    return r->backward ? (range){0, r->order - r->count + some.end} : (range){some.begin, r->order};
}

/* Those reflectors, without the other rows. */
INLINE reflectors some_reflectors(const reflectors *r, range some) {
    range rows = rows_reflected(r, some);
    reflectors part = *r;
    part.v.base +=
        r->v.transposed ? some.begin + rows.begin * r->v.step : rows.begin + some.begin * r->v.step;
    part.order = length_of(rows);
    part.count = length_of(some);
    part.tau += some.begin;
    return part;
}

/* larft. Writes one half of T. */
void form_block_factor(execution *e, const reflectors *r, dense t) PER_TYPE(form_block_factor);

/* larfb. With H = I - V T V^H: C = H C, or with `adjoint` H^H C. This does not use r's tau. */
void reflect_by_block(execution *e, const reflectors *r, matrix t, bool adjoint, oriented c)
    PER_TYPE(reflect_by_block);

/* ormqr and ormlq. The same, where H is the product of any number of forward reflectors. */
void reflect(execution *e, const reflectors *r, bool adjoint, oriented c) PER_TYPE(reflect);

/* Those two from the right: C op(H) is the transpose of conj(op(H))^H C^T. */

INLINE void reflect_by_block_from_right(execution *e, const reflectors *r, matrix t, bool adjoint,
                                        dense c) {
    reflectors conjugates = conjugated_reflectors(*r);
    t.conjugated = IS_COMPLEX && !t.conjugated;
    reflect_by_block(e, &conjugates, t, !adjoint, turned(as_it_lies(c)));
}

INLINE void reflect_from_right(execution *e, const reflectors *r, bool adjoint, dense c) {
    reflectors conjugates = conjugated_reflectors(*r);
    reflect(e, &conjugates, !adjoint, turned(as_it_lies(c)));
}
