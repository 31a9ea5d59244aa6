/* What all kernels of the matrix-vector products share: what a product does with its columns, and
 * how a sum becomes a result. */
#pragma once

#include "kernel/matvec/kernels.h"

/* What a product does with the stored columns, as a set of bits. As a constant it shapes a kernel's
 * code. */
typedef enum { ADD = 1, DOT = 2, ADD_AND_DOT = ADD | DOT } use;

INLINE use use_of(const matrix *a) {
    if (!dots_columns(a)) return ADD;
    return adds_columns(a) ? ADD_AND_DOT : DOT;
}

/* call(use_of(a), ...), with the use as a constant. */
#define WITH_USE(a, call, ...)                                                                     \
    do {                                                                                           \
        if (use_of(a) == ADD)                                                                      \
            call(ADD, __VA_ARGS__);                                                                \
        else if (use_of(a) == DOT)                                                                 \
            call(DOT, __VA_ARGS__);                                                                \
        else                                                                                       \
            call(ADD_AND_DOT, __VA_ARGS__);                                                        \
    } while (0)

/* The signs for multiplying by the transpose, or by the mirror image. A Hermitian matrix's mirror
 * image is conjugated once more. */
INLINE factor dot_signs_for(use uses, const matrix *a) {
    bool mirror_is_conjugated = uses == ADD_AND_DOT && a->structure == HERMITIAN;
    return signs_for(a->conjugated != mirror_is_conjugated);
}

/* The bits for v_mask that pick the parts of complex scalars. */
enum { LANES_OF_REAL_PARTS = 0x5555, LANES_OF_IMAGINARY_PARTS = 0xAAAA, LANES_OF_BOTH = 0xFFFF };

INLINE vec sum_at(int64_t i, int64_t count, const scalar *first, const scalar *second) {
    vec sum = v_load_first(first + i, count);
    return v_settle_zero(second ? sum + v_load_first(second + i, count) : sum);
}

/* The finish kernel, inline: a small product cannot afford another call. */
INLINE void finish(int64_t count, const scalar *first, const scalar *second, const scalar *alpha,
                   const scalar *beta, const scalar *y, scalar *z) {
    assert(count >= 0);
    int64_t rest = count & (VEC - 1);
    int64_t whole = count - rest;
    if (!alpha) {
        for (int64_t i = 0; i < whole; i += VEC) v_store(z + i, sum_at(i, VEC, first, second));
        if (rest) v_store_first(z + whole, sum_at(whole, rest, first, second), rest);
        return;
    }
    update u = update_with(alpha, beta);
    if (!u.reads) y = z; /* y may be null, and nothing may be added to a null pointer */
    for (int64_t i = 0; i < whole; i += VEC)
        v_store(z + i, updated(&u, sum_at(i, VEC, first, second), y + i, VEC));
    if (rest) {
        vec sum = sum_at(whole, rest, first, second);
        v_store_first(z + whole, updated(&u, sum, y + whole, rest), rest);
    }
}

/* The same step, for sums that are still in registers. Where y is not read, z stands in for it. */
typedef struct {
    update by;
    bool updates; /* there is an alpha */
    const scalar *y;
    scalar *z;
} ending;

INLINE ending ending_of(const matvec *p) {
    if (!p->alpha) return (ending){.y = p->z.first, .z = p->z.first};
    update by = update_with(p->alpha, p->beta);
    return (ending){
        .by = by, .updates = true, .y = by.reads ? p->y.first : p->z.first, .z = p->z.first};
}

/* The `count` results from number i on, given their sums. */
INLINE vec result_at(const ending *e, vec sum, int64_t i, int64_t count) {
    sum = v_settle_zero(sum);
    return e->updates ? updated(&e->by, sum, e->y + i, count) : sum;
}

INLINE void store_result(const ending *e, vec sum, int64_t i, int64_t count) {
    v_store_first(e->z + i, result_at(e, sum, i, count), count);
}
