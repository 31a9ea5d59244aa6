/* The routines that turn vectors into a number: the dot products, asum, nrm2, iamax, iamin, and
 * cabs1, which is asum of one element. */
#include "api/level1/level1.h"

/* Tries the short cut, which takes only calls that need no refusal. */
INLINE bool reduced_at_once(reduction_arguments *p, void *result) {
    call c = p->call;
    if (vectors_reduced(p->kind) == 1) {
        p->y = p->x;
        p->incy = p->incx;
    }
    if (!(is_given(c, p->x) && is_given(c, p->y) && is_given(c, result))) return false;
    in_vector x = {p->x, p->incx};
    in_vector y = {p->y, p->incy};
    if (p->kind != DOT_WITH_START) return reduce_at_once(c.handle, p->kind, p->n, x, y, result);

    double sum = 0;
    if (!is_given(c, p->sb) || !reduce_at_once(c.handle, DOT_IN_DOUBLE, p->n, x, y, &sum))
        return false;
    *(real *)result = (real)(sum + *(const real *)p->sb);
    return true;
}

/* As in the reference, asum and iamax take a vector with an increment below 1 to be empty. */
INLINE bool counts_as_empty(reduction_kind kind, int64_t n, int64_t incx) {
    bool goes_only_forwards = kind == ABSOLUTE_SUM || kind == LARGEST || kind == SMALLEST;
    return n <= 0 || (goes_only_forwards && incx <= 0);
}

/* This takes the arguments one by one, so that the short cut builds no struct in memory. An empty
 * vector goes to the back end too, since the result may lie on a device. */
NOT_INLINE tsr_status check_and_reduce(call c, reduction_kind kind, int64_t n, const scalar *x,
                                       int64_t incx, const scalar *y, int64_t incy,
                                       const real *start, void *result) {
    log_vectors(c, vectors_reduced(kind), n, incx, incy);
    if (counts_as_empty(kind, n, incx)) {
        n = 0;
        incx = 0;
        incy = 0;
    }
    if (!has_pointer(c, "result", result)) return TSR_INVALID_ARGUMENT;
    if (kind == DOT_WITH_START && !has_pointer(c, "sb", start)) return TSR_INVALID_ARGUMENT;
    if (n > 0 && !(has_vector(c, "x", x, n, incx) && has_vector(c, "y", y, n, incy)))
        return TSR_INVALID_ARGUMENT;
    if (n == 1) { /* a lone element's increment may be of any size */
        incx = 1;
        incy = 1;
    }
    vector_reduction reduction = {.kind = kind,
                                  .n = n,
                                  .x = reading(x, n, incx),
                                  .y = reading(y, n, incy),
                                  .start = start,
                                  .result = result,
                                  .routine = c.name};
    return RUN(c, reduce_vectors, &reduction);
}

INLINE tsr_status reduce_the_long_way(const reduction_arguments *p, void *result) {
    return check_and_reduce(p->call, p->kind, p->n, p->x, p->incx, p->y, p->incy, p->sb, result);
}

INLINE tsr_status reduce(reduction_arguments *p, void *result) {
    if (reduced_at_once(p, result)) return TSR_SUCCESS;
    return reduce_the_long_way(p, result);
}

#ifndef WIDE_INTEGERS
tsr_status reduce_in_type(reduction_arguments *p, void *result) { return reduce(p, result); }
#endif

/* The standard entrances return their results. In the first two of these, each way has a variable
 * of its own. The address of `at_once` then never leaves the function, so the entrance can jump to
 * the kernel and let that return for it. */

INLINE scalar dot_of(reduction_arguments *p) {
    scalar at_once;
    if (reduced_at_once(p, &at_once)) return at_once;
    scalar result;
    reduce_the_long_way(p, &result);
    return result;
}

INLINE real size_of(reduction_arguments *p) {
    real at_once;
    if (reduced_at_once(p, &at_once)) return at_once;
    real result;
    reduce_the_long_way(p, &result);
    return result;
}

/* Fortran counts from 1, and gives 0 for an empty vector. */
INLINE int64_t place_of(reduction_arguments *p) {
    int64_t result;
    reduce(p, &result);
    return result;
}

/* CBLAS counts from 0, and gives 0 for an empty vector too. */
INLINE int64_t index_of(reduction_arguments *p) { return max(place_of(p) - 1, 0); }

#define FAMILY_ARGUMENTS reduction_arguments

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): these parameters are names and types

/* These two entrances store their result through a last parameter. */
#define NATIVE_REDUCTION(type, name, LIST, ...) \
    NATIVE_LINKAGE tsr_status NATIVE_SYMBOL(name)(tsr_handle h LIST(NATIVE_PARAMETER), \
                                                  type *result) { \
        return reduce(NATIVE_ARGUMENTS(LIST, __VA_ARGS__), result); \
    }

#define SUBROUTINE(style, type, name, LIST, function, ...) \
    EXPORTED void style##_SYMBOL(name)(PARAMETERS(style, LIST), type *result) { \
        *result = (type)function(STANDARD_ARGUMENTS(style, LIST, __VA_ARGS__)); \
    } \
    style##_ALIAS(name)

/* A Fortran function, such as ddot_, also comes as a subroutine, such as ddotsub_. */
#define FORTRAN_FORMS(type, name, LIST, function, ...) \
    FUNCTION(FORTRAN, type, name, LIST, function, __VA_ARGS__) \
    SUBROUTINE(FORTRAN, type, PASTE(name, sub, , ), LIST, function, __VA_ARGS__)

/* All the entrances of a routine whose result has the same type in each. */
#define REDUCTION(type, name, LIST, function, ...) \
    NATIVE_REDUCTION(type, name, LIST, __VA_ARGS__) \
    FORTRAN_FORMS(type, name, LIST, function, __VA_ARGS__) \
    FUNCTION(CBLAS, type, name, LIST, function, __VA_ARGS__)

// NOLINTEND(bugprone-macro-parentheses)

#define ELEMENT(_) IN(_, x)
#define X(_)       INT(_, n) IN(_, x) INT(_, incx)
#define X_Y(_)     INT(_, n) IN(_, x) INT(_, incx) IN(_, y) INT(_, incy)
#define SB_X_Y(_)  INT(_, n) REAL(_, sb) IN(_, x) INT(_, incx) IN(_, y) INT(_, incy)
#define GIVING_INDEX(routine) PASTE(i, TYPE_LETTER, routine, )
#define CABS1 PASTE(REAL_LETTER, cabs1, , )
// clang-format on

REDUCTION(real, GIVING_REAL(asum), X, size_of, .kind = ABSOLUTE_SUM)
REDUCTION(real, GIVING_REAL(nrm2), X, size_of, .kind = NORM)
NATIVE_REDUCTION(int64_t, GIVING_INDEX(amin), X, .kind = SMALLEST)
FUNCTION(FORTRAN, blas_int, GIVING_INDEX(amin), X, place_of, .kind = SMALLEST)
FUNCTION(CBLAS, size_t, GIVING_INDEX(amin), X, index_of, .kind = SMALLEST)
NATIVE_REDUCTION(int64_t, GIVING_INDEX(amax), X, .kind = LARGEST)
FORTRAN_FORMS(blas_int, GIVING_INDEX(amax), X, place_of, .kind = LARGEST)
FUNCTION(CBLAS, size_t, GIVING_INDEX(amax), X, index_of, .kind = LARGEST)
#if IS_COMPLEX
/* The standard CBLAS has only the subroutines. The functions are OpenBLAS's. */
REDUCTION(scalar, PLAIN(dotu), X_Y, dot_of, .kind = DOT)
REDUCTION(scalar, PLAIN(dotc), X_Y, dot_of, .kind = DOT_CONJUGATED)
SUBROUTINE(CBLAS, scalar, PLAIN(dotu_sub), X_Y, dot_of, .kind = DOT)
SUBROUTINE(CBLAS, scalar, PLAIN(dotc_sub), X_Y, dot_of, .kind = DOT_CONJUGATED)
FORTRAN_FORMS(real, CABS1, ELEMENT, size_of, .kind = ABSOLUTE_SUM, .n = 1, .incx = 1)
FUNCTION(CBLAS, real, CABS1, ELEMENT, size_of, .kind = ABSOLUTE_SUM, .n = 1, .incx = 1)
#else
REDUCTION(real, PLAIN(dot), X_Y, dot_of, .kind = DOT)
#endif

#ifdef TYPE_s
INLINE double wide_dot_of(reduction_arguments *p) {
    double result;
    reduce(p, &result);
    return result;
}

REDUCTION(double, dsdot, X_Y, wide_dot_of, .kind = DOT_IN_DOUBLE)
REDUCTION(float, sdsdot, SB_X_Y, dot_of, .kind = DOT_WITH_START)
#endif
