/* What the kernels of the matrix-vector products share. */
#pragma once

#include "kernel/matvec/kernels.h"

/* What a product does with the stored columns, as a constant that shapes a kernel's code. */
typedef enum { ADD = 1, DOT = 2, ADD_AND_DOT = 3 } use;

INLINE use use_of(const matrix *a) {
    return !dots_columns(a) ? ADD : !adds_columns(a) ? DOT : ADD_AND_DOT;
}

/* call(use_of(a), ...), with the use as a constant. */
#define WITH_USE(a, call, ...)                                                                     \
    (use_of(a) == ADD   ? call(ADD, __VA_ARGS__)                                                   \
     : use_of(a) == DOT ? call(DOT, __VA_ARGS__)                                                   \
                        : call(ADD_AND_DOT, __VA_ARGS__))

/* The signs for multiplying by the transpose, or by the mirror image. */
INLINE factor dot_signs_for(use uses, const matrix *a) {
    return signs_for(a->conjugated != (uses == ADD_AND_DOT && a->structure == HERMITIAN));
}

INLINE vec sum_at(int64_t i, int64_t count, const scalar *first, const scalar *second) {
    vec sum = v_load_first(first + i, count);
    return v_settle_zero(second ? sum + v_load_first(second + i, count) : sum);
}

/* The finish kernel, inline: a small product cannot afford another call. */
INLINE void finish(int64_t count, const scalar *first, const scalar *second, const scalar *alpha,
                   const scalar *beta, const scalar *y, scalar *z) {
    int64_t rest = count & (VEC - 1);
    int64_t whole = count - rest;
    if (!alpha) {
        for (int64_t i = 0; i < whole; i += VEC) v_store(z + i, sum_at(i, VEC, first, second));
        if (rest) v_store_first(z + whole, sum_at(whole, rest, first, second), rest);
        return;
    }
    update u = update_with(alpha, beta);
    if (!u.reads) y = z; /* it may be null */
    for (int64_t i = 0; i < whole; i += VEC)
        v_store(z + i, updated(&u, sum_at(i, VEC, first, second), y + i, VEC));
    if (rest)
        v_store_first(z + whole, updated(&u, sum_at(whole, rest, first, second), y + whole, rest),
                      rest);
}

/* The same step, for sums that are still in registers. */
typedef struct {
    update by;
    bool updates; /* there is an alpha */
    const scalar *y;
    scalar *z;
} ending;

INLINE ending ending_of(const matvec *p) {
    if (!p->alpha) return (ending){.y = p->z.first, .z = p->z.first};
    update by = update_with(p->alpha, p->beta);
    return (ending){by, true, by.reads ? p->y.first : p->z.first, p->z.first};
}

INLINE vec result_at(const ending *e, vec sum, int64_t i, int64_t count) {
    sum = v_settle_zero(sum);
    return e->updates ? updated(&e->by, sum, e->y + i, count) : sum;
}

INLINE void store_result(const ending *e, vec sum, int64_t i, int64_t count) {
    v_store_first(e->z + i, result_at(e, sum, i, count), count);
}

/* Where A lies changes no bit. Beyond these sizes, it is taken to come from memory or from L3. */
enum { FAR_TRIANGLE = 12 << 20, FAR_BAND = 2 << 20 };

INLINE int64_t bytes_held(const matrix *a, int64_t m) {
    int64_t rows = min(diagonals_held(a), m);
    return rows * (m - rows / 2) * SCALAR_BYTES;
}

INLINE bool prefetches_columns(const matrix *a, int64_t m) {
    return bytes_held(a, m) > FAR_TRIANGLE && !streams_columns(diagonals_held(a) * SCALAR_BYTES);
}

/* Of the rectangle that A may be a block of. */
INLINE int64_t whole_area(const matrix *a) { return (a->below + 1) * (a->above + 1); }

/* Whether A is prefetched, as coming from memory. From the L3 cache, that loses a sixth. */
INLINE bool is_far_rectangle(const matrix *a) {
    return whole_area(a) > (24 << 20) / SCALAR_BYTES &&
           !streams_columns((a->below + 1) * SCALAR_BYTES);
}

/* The rows before the first that starts a cache line. A load that straddles two lines costs a
 * fifth more even from the L3 cache, so this pays if every other column is in step with the first,
 * and if the columns are long enough for one more cut line. Otherwise it is 0. */
INLINE int64_t rows_to_boundary(const matvec *p, int64_t fewest_lines) {
    if (p->m < fewest_lines * LINE || p->a.step % (LINE / 2)) return 0;
    return (int64_t)(-(uintptr_t)p->a.base / SCALAR_BYTES % LINE);
}
