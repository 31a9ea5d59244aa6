/* What the entrances of level 1 share. As in the reference, no size or increment is an error. */
#pragma once

#include "api/check.h"

#pragma GCC visibility push(default)
#include "tessera/level1.h"
#pragma GCC visibility pop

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

INLINE tsr_status run_update(call c, update_kind kind, int64_t n, const scalar *x, int64_t incx,
                             scalar *y, int64_t incy, const void *alpha, const void *beta) {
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

INLINE tsr_status reduce(call c, reduction_kind kind, int64_t n, const scalar *x, int64_t incx,
                         const scalar *y, int64_t incy, const real *start, void *result) {
    if (!has_pointer(c, "result", result) ||
        (n > 0 && !(has_vector(c, "x", x, n, incx) && has_vector(c, "y", y, n, incy))))
        return TSR_INVALID_ARGUMENT;
    if (n <= 0) n = incx = incy = 0;
    vector_reduction r = {kind, n, reading(x, n, incx), reading(y, n, incy), start, result, c.name};
    return RUN(c, reduce_vectors, &r);
}
