/* What the files of this family share. It has these methods, whose limits are in bits.h:
 *
 *     small.c       Up to SMALL_QR_ORDER, one reflector at a time
 *     singly.c      The same by level 1, for a few columns of any length
 *     narrow_*.c    In the L2 cache, NARROW reflectors at a time, in the family's own kernels
 *     block.c       Beyond it, wide blocks by level 3, whose panels are halved (panel.c)
 *     tall.c        A panel that is too tall for the cache, in two passes over parts that each fit.
 *                   well_conditioned.c has a shorter way for most of them.
 *
 * factor.c, reflect.c and form_q.c make the choice. */
#pragma once

#include "kernel/qr/kernels.h"
#include "lapack/qr/products.h"
#include "runtime/workspace.h"

KERNEL_FAMILY(qr_kernels)

/* For a T that is not wanted. */
#define NO_FACTOR ((dense){0})

/* The taus of op(H(j)), for the kernels. */
INLINE void gather_taus(const reflectors *r, bool adjoint, scalar *tau) {
    for (int64_t j = 0; j < r->count; j++) tau[j] = conjugate_if(adjoint, tau_of(r, j));
}

/* The time to apply `count` reflectors of this order to so many columns. */
INLINE int64_t time_to_reflect(int64_t order, int64_t count, int64_t sides) {
    return time_to_multiply(order, sides, 2 * count);
}

/* A column that holds NaN or Inf gets a tau of NaN. Its reflector spoils no earlier column of Q,
 * but a block's zeros would carry it there. So a Q is formed only as far as the first such tau. */
INLINE int64_t count_sound_reflectors(const scalar *tau, int64_t step, int64_t count) {
    int64_t sound = 0;
    while (sound < count && !isnan(__real__ tau[sound * step])) sound++;
    return sound;
}

/* Fills the columns from number `sound` on with NaN, and returns the others. */
INLINE oriented without_spoilt_columns(oriented q, int64_t sound) {
    for (int64_t j = sound; j < q.columns; j++)
        for (int64_t i = 0; i < q.rows; i++) *entry_of(q, i, j) = scalar_of(NAN, NAN);
    return some_columns(q, whole(sound));
}

/* ---- small.c ---- */

/* Returns false, with `a` unchanged, unless it is ordinary. */
bool factor_small(const oriented *a, scalar *tau) PER_TYPE(factor_small_qr);
void reflect_small(const reflectors *r, bool adjoint, const oriented *c) PER_TYPE(reflect_small);
/* Q may replace the reflectors. */
void form_small_q(const reflectors *r, oriented q) PER_TYPE(form_small_q);

/* ---- singly.c ---- */

void factor_singly(execution *e, const oriented *a, scalar *tau) PER_TYPE(factor_singly);
/* V is neither transposed nor conjugated. */
void reflect_singly(execution *e, const reflectors *r, bool adjoint, dense c)
    PER_TYPE(reflect_singly);
/* The reflectors lie in the first columns of q. */
void form_q_singly(execution *e, const reflectors *r, oriented q) PER_TYPE(form_q_singly);

/* ---- narrow_factor.c and narrow_reflect.c: at most NARROW_ROWS rows ---- */

/* Factors the first `count` columns, and updates the others. A T is for all the columns, of which
 * there are then at most WIDEST_RECURRENCE. */
void factor_by_narrow_blocks(execution *e, oriented a, int64_t count, scalar *tau, dense t)
    PER_TYPE(factor_by_narrow_blocks);
void reflect_by_narrow_blocks(execution *e, const reflectors *r, bool adjoint, oriented c)
    PER_TYPE(reflect_by_narrow_blocks);
/* The reflectors lie in the first columns of q, and the later ones are those of I. */
void form_q_by_narrow_blocks(execution *e, const reflectors *r, oriented q)
    PER_TYPE(form_q_by_narrow_blocks);

/* Makes these columns those of I. */
INLINE void set_to_identity(oriented q, range columns) {
    if (length_of(columns) == 0) return;
    clear(some_columns(q, columns));
    for (int64_t j = columns.begin; j < columns.end; j++) *entry_of(q, j, j) = 1;
}

/* ---- block.c and block_factor.c ---- */

/* T from the taus, and from the same half of V^H V, which is square_at some room. Beyond it must be
 * room for another such square. */
void factor_from_products(const reflectors *r, dense products, dense t)
    PER_TYPE(factor_from_products);

/* Completes T, given its diagonal blocks for the reflectors before `middle` and for the others. */
void join_block_factors(execution *e, const reflectors *r, int64_t middle, dense t)
    PER_TYPE(join_block_factors);

/* C = H C, where the rows of C beside the head stand for zeros, and are not read. */
void reflect_with_zero_head(execution *e, const reflectors *r, matrix t, oriented c)
    PER_TYPE(reflect_with_zero_head);

/* Replaces a block of forward reflectors, which lie in q, by H times the upper triangle Y, extended
 * downwards with zeros. `y` is a whole square, and T may lie above the reflectors' head. */
void expand_block(execution *e, const reflectors *r, matrix t, dense y, oriented q)
    PER_TYPE(expand_block);

/* ---- panel.c, tall.c and well_conditioned.c: up to WIDEST_BLOCK columns, and no fewer rows ----
 */

void factor_panel(execution *e, oriented a, scalar *tau, dense t) PER_TYPE(factor_qr_panel);

/* The parts that suit a panel, or 0 if it is not to be cut. */
int count_tall_parts(oriented a) PER_TYPE(count_tall_parts);
void factor_tall_panel(execution *e, oriented a, int parts, scalar *tau, dense t)
    PER_TYPE(factor_tall_panel);

/* The step between the two passes. The top of the panel is copied into the stack, and back. */
void factor_stack(execution *e, oriented top, dense stack, scalar *tau, dense t)
    PER_TYPE(factor_stack);

/* Returns false, having written nothing, unless the panel is well conditioned. */
bool factor_if_well_conditioned(execution *e, oriented a, scalar *tau, dense t)
    PER_TYPE(factor_if_well_conditioned);
