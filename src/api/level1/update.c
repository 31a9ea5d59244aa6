/* The routines that write vectors: copy, swap, scal, axpy, axpby, rot and rotm. */
#include "api/level1/level1.h"

typedef struct {
    call call;
    update_kind kind;
    int64_t n, incx, incy;
    const scalar *x, *y;
    union {
        const void *alpha, *c, *param;
    };
    union {
        const void *beta, *s;
    };
} operands;

INLINE bool updated_at_once(const operands *p) {
    out_vector x = {(scalar *)p->x, p->incx}, y = {(scalar *)p->y, p->incy};
    return is_given(p->call, p->x) && is_given(p->call, p->y) &&
           update_at_once(p->call.handle, p->kind, p->n, x, y, p->alpha, p->beta);
}

INLINE tsr_status run_update(operands *p) {
    if (p->n == 1) p->incx = p->incy = 1; /* a lone element's increment may be of any size */
    out_vector x = writing((scalar *)p->x, p->n, p->incx);
    out_vector y = writing((scalar *)p->y, p->n, p->incy);
    vector_update u = {p->kind, p->n, x, y, p->alpha, p->beta, p->call.name};
    return RUN(p->call, update_vectors, &u);
}

INLINE bool has_vectors(const operands *p) {
    return has_vector(p->call, "x", p->x, p->n, p->incx) &&
           has_vector(p->call, "y", p->y, p->n, p->incy);
}

INLINE int factors_of(update_kind kind) {
    return kind == ROTATE || kind == AXPBY ? 2 : kind != COPY && kind != SWAP;
}

/* scal by 0 multiplies like any other. */
INLINE bool changes_nothing(const operands *p) {
    tsr_handle h = p->call.handle;
    if (p->kind == TRANSFORM) return known_to_be(h, (const scalar *)p->alpha + H_FLAG, IDENTITY);
    if (p->kind == AXPY) return known_to_be(h, p->alpha, 0);
    return vectors_updated(p->kind) == 1 && factor_is(h, p->alpha, p->kind == SCALE_BY_REAL, 1);
}

NOT_INLINE tsr_status update_the_long_way(operands p) {
    const char *first = p.kind == ROTATE ? "c" : p.kind == TRANSFORM ? "param" : "alpha";
    log_vectors(p.call, vectors_updated(p.kind), p.n, p.incx, p.incy);
    if (p.n <= 0 || (vectors_updated(p.kind) == 1 && p.incx <= 0)) return TSR_SUCCESS;
    if ((factors_of(p.kind) > 0 && !has_pointer(p.call, first, p.alpha)) ||
        (factors_of(p.kind) > 1 && !has_pointer(p.call, "s", p.beta)))
        return TSR_INVALID_ARGUMENT;
    if (changes_nothing(&p)) return TSR_SUCCESS;
    if (p.kind == COPY && p.incx == 0) p.kind = FILL;
    return has_vectors(&p) ? run_update(&p) : TSR_INVALID_ARGUMENT;
}

/* Factors of 0 and 1 make axpby a simpler update. */
NOT_INLINE tsr_status axpby_the_long_way(operands p) {
    call c = p.call;
    log_vectors(c, 2, p.n, p.incx, p.incy);
    if (p.n <= 0) return TSR_SUCCESS;
    if (!has_pointer(c, "alpha", p.alpha) || !has_pointer(c, "beta", p.beta))
        return TSR_INVALID_ARGUMENT;
    bool drops_y = known_to_be(c.handle, p.beta, 0), keeps_y = known_to_be(c.handle, p.beta, 1);
    if (!known_to_be(c.handle, p.alpha, 0)) {
        p.kind = drops_y ? SCALE : keeps_y ? AXPY : AXPBY;
        return has_vectors(&p) ? run_update(&p) : TSR_INVALID_ARGUMENT;
    }
    if (keeps_y) return TSR_SUCCESS;
    if (!has_vector(c, "y", p.y, p.n, p.incy)) return TSR_INVALID_ARGUMENT;
    return run_update(drops_y
                          ? &(operands){c, FILL, p.n, 0, p.incy, .y = p.y}
                          : &(operands){c, SCALE, p.n, p.incy, p.incy, p.y, p.y, .alpha = p.beta});
}

INLINE bool is_special(const operands *p) {
    tsr_handle h = p->call.handle;
    if (p->kind != AXPBY) return changes_nothing(p);
    return known_to_be(h, p->alpha, 0) || known_to_be(h, p->beta, 0) || known_to_be(h, p->beta, 1);
}

/* The short cut takes only calls that need no refusal and no quick return. The long way gets a
 * copy, member by member, so that the short one builds nothing in memory. */
INLINE tsr_status update(operands *p) {
    call c = p->call;
    if (vectors_updated(p->kind) == 1) p->y = p->x, p->incy = p->incx;
    if (p->n > 0 && (factors_of(p->kind) < 1 || is_given(c, p->alpha)) &&
        (factors_of(p->kind) < 2 || is_given(c, p->beta)) && !is_special(p) && updated_at_once(p))
        return TSR_SUCCESS;
    return (p->kind == AXPBY ? axpby_the_long_way : update_the_long_way)(
        (operands){c, p->kind, p->n, p->incx, p->incy, p->x, p->y, {p->alpha}, {p->beta}});
}

// clang-format off
#define COPY_LIST(_)  INT(_, n) VECTOR(_, IN, x) VECTOR(_, OUT, y)
#define SWAP_LIST(_)  INT(_, n) VECTOR(_, OUT, x) VECTOR(_, OUT, y)
#define SCAL_LIST(_)  INT(_, n) FACTOR(_, alpha) VECTOR(_, OUT, x)
#define RSCAL_LIST(_) INT(_, n) REAL(_, alpha) VECTOR(_, OUT, x)
#define AXPY_LIST(_)  INT(_, n) FACTOR(_, alpha) VECTOR(_, IN, x) VECTOR(_, OUT, y)
#define AXPBY_LIST(_) INT(_, n) FACTOR(_, alpha) VECTOR(_, IN, x) FACTOR(_, beta) VECTOR(_, OUT, y)
#define ROT_LIST(_)   SWAP_LIST(_) REAL(_, c) REAL(_, s)
#define ROTM_LIST(_)  SWAP_LIST(_) IN(_, param)
// clang-format on

ROUTINE(PLAIN(copy), COPY_LIST, update, .kind = COPY)
ROUTINE(PLAIN(swap), SWAP_LIST, update, .kind = SWAP)
ROUTINE(PLAIN(scal), SCAL_LIST, update, .kind = SCALE)
ROUTINE(PLAIN(axpy), AXPY_LIST, update, .kind = AXPY)
ROUTINE(PLAIN(axpby), AXPBY_LIST, update, .kind = AXPBY)
ROUTINE(TAKING_REAL(rot), ROT_LIST, update, .kind = ROTATE)
#if IS_COMPLEX
ROUTINE(TAKING_REAL(scal), RSCAL_LIST, update, .kind = SCALE_BY_REAL)
#else
ROUTINE(PLAIN(rotm), ROTM_LIST, update, .kind = TRANSFORM)
#endif
