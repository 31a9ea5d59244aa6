/* What the entrances of level 1 share. As in the reference, no size or increment is an error. */
#pragma once

#include "api/check.h"
#include "cpu/vector_short.h"

/* A routine with a real result or factor has a second letter if its vectors are complex. */
#if REAL_BYTES == 4
#define REAL_LETTER s
#else
#define REAL_LETTER d
#endif
#if IS_COMPLEX
#define GIVING_REAL(routine) PASTE(REAL_LETTER, TYPE_LETTER, routine, )
#define TAKING_REAL(routine) PASTE(TYPE_LETTER, REAL_LETTER, routine, )
#else
#define GIVING_REAL(routine) PASTE(TYPE_LETTER, routine, , )
#define TAKING_REAL(routine) GIVING_REAL(routine)
#endif

/* With no order and no errors, a CBLAS call is like a Fortran one. */
#define STANDARD_CALL fortran_call(__func__)

#define LOG_ONE(c, n, incx) LOG_CALL(c, "n=%" PRId64 " incx=%" PRId64, n, incx)
#define LOG_TWO(c, n, incx, incy)                                                                  \
    LOG_CALL(c, "n=%" PRId64 " incx=%" PRId64 " incy=%" PRId64, n, incx, incy)

/* Only native calls have their pointers checked. */
INLINE bool has_pointer(call c, const char *name, const void *pointer) {
    return c.entrance != NATIVE || check_pointer(c, name, pointer);
}

INLINE bool has_vector(call c, const char *name, const scalar *x, int64_t n, int64_t inc) {
    return c.entrance != NATIVE || check_operand(c, vector_footprint(name, x, n, inc));
}

/* Each routine first tries the short cut, which takes only calls that need no refusal and no quick
 * return. The rest of it stays out of line. */
#define LONG_WAY static __attribute__((noinline, unused))

INLINE bool is_given(call c, const void *pointer) { return c.entrance != NATIVE || pointer; }

INLINE bool updated_at_once(call c, update_kind kind, int64_t n, const scalar *x, int64_t incx,
                            scalar *y, int64_t incy, const void *alpha, const void *beta) {
    return is_given(c, x) && is_given(c, y) &&
           update_at_once(c.handle, kind, n, (out_vector){(scalar *)x, incx}, (out_vector){y, incy},
                          alpha, beta);
}

INLINE tsr_status run_update(call c, update_kind kind, int64_t n, const scalar *x, int64_t incx,
                             scalar *y, int64_t incy, const void *alpha, const void *beta) {
    if (n == 1) incx = incy = 1; /* a lone element's increment may be of any size */
    vector_update u = {kind, n,     writing((scalar *)x, n, incx), writing(y, n, incy), alpha,
                       beta, c.name};
    return RUN(c, update_vectors, &u);
}

INLINE tsr_status update_pair(call c, update_kind kind, int64_t n, const scalar *x, int64_t incx,
                              scalar *y, int64_t incy, const void *alpha, const void *beta) {
    if (!has_vector(c, "x", x, n, incx) || !has_vector(c, "y", y, n, incy))
        return TSR_INVALID_ARGUMENT;
    return run_update(c, kind, n, x, incx, y, incy, alpha, beta);
}

INLINE bool real_known_to_be(tsr_handle h, const real *factor, real value) {
    return !(h && h->scalars_on_device) && *factor == value;
}

LONG_WAY tsr_status checked_reduce(call c, reduction_kind kind, int64_t n, const scalar *x,
                                   int64_t incx, const scalar *y, int64_t incy, const real *start,
                                   void *result) {
    if (kind < ABSOLUTE_SUM)
        LOG_TWO(c, n, incx, incy);
    else
        LOG_ONE(c, n, incx);
    /* As in the reference, asum and iamax take a vector with an increment below 1 to be empty. */
    if (n <= 0 || (incx <= 0 && kind >= ABSOLUTE_SUM && kind != NORM)) n = incx = incy = 0;
    if (!(has_pointer(c, "result", result) &&
          (kind != DOT_WITH_START || has_pointer(c, "sb", start)) &&
          (n == 0 || (has_vector(c, "x", x, n, incx) && has_vector(c, "y", y, n, incy)))))
        return TSR_INVALID_ARGUMENT;
    if (n == 1) incx = incy = 1;
    vector_reduction r = {kind, n, reading(x, n, incx), reading(y, n, incy), start, result, c.name};
    return RUN(c, reduce_vectors, &r);
}

INLINE bool reduced_at_once(call c, reduction_kind kind, int64_t n, const scalar *x, int64_t incx,
                            const scalar *y, int64_t incy, void *result) {
    return is_given(c, x) && is_given(c, y) && is_given(c, result) &&
           reduce_at_once(c.handle, kind, n, (in_vector){x, incx}, (in_vector){y, incy}, result);
}

INLINE tsr_status reduce(call c, reduction_kind kind, int64_t n, const scalar *x, int64_t incx,
                         const scalar *y, int64_t incy, const real *start, void *result) {
    if (reduced_at_once(c, kind, n, x, incx, y, incy, result)) return TSR_SUCCESS;
    return checked_reduce(c, kind, n, x, incx, y, incy, start, result);
}
