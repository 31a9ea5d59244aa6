/* The routines that write vectors: copy, swap, scal, axpy, axpby, rot and rotm. */
#include "api/level1/level1.h"

/* Whether the routine takes a pointer in alpha's place, and one in beta's. */
INLINE bool takes_alpha(update_kind kind) { return kind != COPY && kind != SWAP; }
INLINE bool takes_beta(update_kind kind) { return is_rotation(kind) || kind == AXPBY; }

INLINE bool check_factors(const update_arguments *p) {
    const char *first = "alpha";
    if (is_rotation(p->kind)) first = "c";
    if (p->kind == TRANSFORM) first = "param";
    const char *second = is_rotation(p->kind) ? "s" : "beta";
    return (!takes_alpha(p->kind) || has_pointer(p->call, first, p->alpha)) &&
           (!takes_beta(p->kind) || has_pointer(p->call, second, p->beta));
}

INLINE bool has_vectors(const update_arguments *p) {
    return has_vector(p->call, "x", p->x, p->n, p->incx) &&
           has_vector(p->call, "y", p->y, p->n, p->incy);
}

/* The quick returns. scal by 0 is none: it multiplies like any other, so that a NaN stays. */
INLINE bool changes_nothing(const update_arguments *p) {
    tsr_handle h = p->call.handle;
    if (p->kind == TRANSFORM) return known_to_be(h, (const scalar *)p->param + H_FLAG, IDENTITY);
    if (p->kind == AXPY) return known_to_be(h, p->alpha, 0);
    return vectors_updated(p->kind) == 1 && factor_is(h, p->alpha, p->kind == SCALE_BY_REAL, 1);
}

INLINE tsr_status run_update(update_arguments *p) {
    if (p->n == 1) { /* a lone element's increment may be of any size */
        p->incx = 1;
        p->incy = 1;
    }
    vector_update view = {.kind = p->kind,
                          .n = p->n,
                          .x = writing((scalar *)p->x, p->n, p->incx),
                          .y = writing((scalar *)p->y, p->n, p->incy),
                          .alpha = p->alpha,
                          .beta = p->beta,
                          .routine = p->call.name};
    return RUN(p->call, update_vectors, &view);
}

/* As in the reference, scal does nothing to a vector with an increment below 1. */
NOT_INLINE tsr_status update_the_long_way(update_arguments p) {
    log_vectors(p.call, vectors_updated(p.kind), p.n, p.incx, p.incy);
    if (p.n <= 0 || (vectors_updated(p.kind) == 1 && p.incx <= 0)) return TSR_SUCCESS;
    if (!check_factors(&p)) return TSR_INVALID_ARGUMENT;
    if (p.kind == AXPY) p.alpha = factor_for_inputs(p.call.handle, p.alpha, p.x);
    if (changes_nothing(&p)) return TSR_SUCCESS;
    if (!has_vectors(&p)) return TSR_INVALID_ARGUMENT;
    if (p.kind == COPY && p.incx == 0) p.kind = FILL;
    return run_update(&p);
}

/* y = beta y, which is axpby with an alpha of 0. It does not read x, nor y if beta is 0. */
INLINE tsr_status scale_y_alone(const update_arguments *p) {
    call c = p->call;
    if (known_to_be(c.handle, p->beta, 1)) return TSR_SUCCESS;
    if (!has_vector(c, "y", p->y, p->n, p->incy)) return TSR_INVALID_ARGUMENT;
    update_arguments simpler = {.call = c, .kind = FILL, .n = p->n, .incy = p->incy, .y = p->y};
    if (!known_to_be(c.handle, p->beta, 0)) {
        simpler.kind = SCALE;
        simpler.x = p->y;
        simpler.incx = p->incy;
        simpler.alpha = p->beta;
    }
    if (has_scalars_on_device(c.handle)) { /* Only axpby's kernel looks for a beta of 0. */
        simpler.kind = AXPBY;
        simpler.alpha = NULL;
        simpler.beta = p->beta;
    }
    return run_update(&simpler);
}

/* Factors of 0 and 1 make axpby a simpler update. */
NOT_INLINE tsr_status axpby_the_long_way(update_arguments p) {
    tsr_handle h = p.call.handle;
    log_vectors(p.call, 2, p.n, p.incx, p.incy);
    if (p.n <= 0) return TSR_SUCCESS;
    if (!has_factors(p.call, p.alpha, p.beta)) return TSR_INVALID_ARGUMENT;
    p.alpha = factor_for_inputs(h, p.alpha, p.x);
    if (known_to_be(h, p.alpha, 0)) return scale_y_alone(&p);
    if (!has_vectors(&p)) return TSR_INVALID_ARGUMENT;
    if (known_to_be(h, p.beta, 0)) p.kind = SCALE;
    if (known_to_be(h, p.beta, 1)) p.kind = AXPY;
    return run_update(&p);
}

INLINE bool has_special_factor(const update_arguments *p) {
    tsr_handle h = p->call.handle;
    if (p->kind != AXPBY) return changes_nothing(p);
    return known_to_be(h, p->alpha, 0) || known_to_be(h, p->beta, 0) || known_to_be(h, p->beta, 1);
}

/* Tries the short cut, which takes only calls that need no refusal and no quick return. */
INLINE bool updated_at_once(const update_arguments *p) {
    call c = p->call;
    out_vector x = {(scalar *)p->x, p->incx};
    out_vector y = {(scalar *)p->y, p->incy};
    return LIKELY(p->n > 0) && (!takes_alpha(p->kind) || is_given(c, p->alpha)) &&
           (!takes_beta(p->kind) || is_given(c, p->beta)) && LIKELY(!has_special_factor(p)) &&
           is_given(c, p->x) && is_given(c, p->y) &&
           update_at_once(c.handle, p->kind, p->n, x, y, p->alpha, p->beta);
}

INLINE tsr_status update(update_arguments *p) {
    call c = p->call;
    if (vectors_updated(p->kind) == 1) {
        p->y = p->x;
        p->incy = p->incx;
    }
    if (updated_at_once(p)) return TSR_SUCCESS;

    /* The long way gets a copy, member by member, so that the short cut builds nothing in memory.
     */
    update_arguments copy = {.call = c,
                             .kind = p->kind,
                             .n = p->n,
                             .incx = p->incx,
                             .incy = p->incy,
                             .x = p->x,
                             .y = p->y,
                             .alpha = p->alpha,
                             .beta = p->beta};
    return p->kind == AXPBY ? axpby_the_long_way(copy) : update_the_long_way(copy);
}

#ifndef WIDE_INTEGERS
tsr_status update_in_type(update_arguments *p) { return update(p); }
#endif

#define FAMILY_ARGUMENTS update_arguments

// clang-format off
#define COPY_LIST(_)  INT(_, n) IN(_, x) INT(_, incx) OUT(_, y) INT(_, incy)
#define SWAP_LIST(_)  INT(_, n) OUT(_, x) INT(_, incx) OUT(_, y) INT(_, incy)
#define SCAL_LIST(_)  INT(_, n) FACTOR(_, alpha) OUT(_, x) INT(_, incx)
#define RSCAL_LIST(_) INT(_, n) REAL(_, alpha) OUT(_, x) INT(_, incx)
#define AXPY_LIST(_)  INT(_, n) FACTOR(_, alpha) IN(_, x) INT(_, incx) OUT(_, y) INT(_, incy)
#define AXPBY_LIST(_) INT(_, n) FACTOR(_, alpha) IN(_, x) INT(_, incx) \
                      FACTOR(_, beta) OUT(_, y) INT(_, incy)
#define ROT_LIST(_)   SWAP_LIST(_) REAL(_, c) REAL(_, s)
#define CROT_LIST(_)  SWAP_LIST(_) REAL(_, c) FACTOR(_, s)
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
/* LAPACK owns this one's Fortran name. */
NATIVE_ROUTINE(PLAIN(rot), CROT_LIST, update, .kind = ROTATE_BY_COMPLEX)
#else
ROUTINE(PLAIN(rotm), ROTM_LIST, update, .kind = TRANSFORM)
#endif
