/* The routines that turn vectors into a number: the dot products, asum, nrm2, iamax, iamin, and
 * cabs1, which is asum of one element. */
#include "api/level1/level1.h"

typedef struct {
    call call;
    reduction_kind kind;
    int64_t n, incx, incy;
    const scalar *x, *y;
    const real *sb;
} operands;

INLINE bool reduced_at_once(operands *p, void *result) {
    if (vectors_reduced(p->kind) == 1) p->y = p->x, p->incy = p->incx;
    bool starts = p->kind == DOT_WITH_START;
    double sum = 0;
    if (!(is_given(p->call, p->x) && is_given(p->call, p->y) && is_given(p->call, result) &&
          (!starts || is_given(p->call, p->sb)) &&
          reduce_at_once(p->call.handle, starts ? DOT_IN_DOUBLE : p->kind, p->n,
                         (in_vector){p->x, p->incx}, (in_vector){p->y, p->incy},
                         starts ? &sum : result)))
        return false;
    if (starts) *(real *)result = (real)(sum + *p->sb);
    return true;
}

NOT_INLINE tsr_status checked_reduce(call c, reduction_kind kind, int64_t n, const scalar *x,
                                     int64_t incx, const scalar *y, int64_t incy, const real *start,
                                     void *result) {
    log_vectors(c, vectors_reduced(kind), n, incx, incy);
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

INLINE tsr_status reduce_the_long_way(const operands *p, void *result) {
    return checked_reduce(p->call, p->kind, p->n, p->x, p->incx, p->y, p->incy, p->sb, result);
}

INLINE tsr_status reduce(operands *p, void *result) {
    if (reduced_at_once(p, result)) return TSR_SUCCESS;
    return reduce_the_long_way(p, result);
}

/* In these two, the address of `at_once` stays here, so that the kernel can return for us. */
INLINE scalar dot_of(operands *p) {
    scalar at_once, result;
    if (reduced_at_once(p, &at_once)) return at_once;
    reduce_the_long_way(p, &result);
    return result;
}

INLINE real size_of(operands *p) {
    real at_once, result;
    if (reduced_at_once(p, &at_once)) return at_once;
    reduce_the_long_way(p, &result);
    return result;
}

INLINE int64_t place_of(operands *p) {
    int64_t result;
    reduce(p, &result);
    return result;
}

/* CBLAS counts from 0, and gives 0 for an empty vector too. */
INLINE int64_t index_of(operands *p) { return max(place_of(p) - 1, 0); }

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): these parameters are names and types
#define NATIVE_REDUCTION(type, name, LIST, ...) \
    NATIVE_LINKAGE tsr_status NATIVE_SYMBOL(name)(tsr_handle h LIST(NATIVE_PARAMETER), \
                                                  type *result) { \
        return reduce(NATIVE_OPERANDS(LIST, __VA_ARGS__), result); \
    }

#define SUBROUTINE(style, type, name, LIST, function, ...) \
    EXPORTED void style##_SYMBOL(name)(PARAMETERS(style, LIST), type *result) { \
        *result = (type)function(OPERANDS(style, LIST, __VA_ARGS__)); \
    } \
    style##_ALIAS(name)

/* A Fortran function also comes as a subroutine. So does a complex one in CBLAS, where only
 * OpenBLAS has the function. */
#define FORTRAN_FORMS(type, name, ...) FUNCTION(FORTRAN, type, name, __VA_ARGS__) \
    SUBROUTINE(FORTRAN, type, PASTE(name, sub, , ), __VA_ARGS__)
#define REDUCTION(type, name, LIST, function, ...) NATIVE_REDUCTION(type, name, LIST, __VA_ARGS__) \
    FORTRAN_FORMS(type, name, LIST, function, __VA_ARGS__) \
    FUNCTION(CBLAS, type, name, LIST, function, __VA_ARGS__)
#define COMPLEX_DOT(name, ...) NATIVE_REDUCTION(scalar, name, X_Y, __VA_ARGS__) \
    FORTRAN_FORMS(scalar, name, X_Y, dot_of, __VA_ARGS__) \
    FUNCTION(CBLAS, scalar, name, X_Y, dot_of, __VA_ARGS__) \
    SUBROUTINE(CBLAS, scalar, PASTE(name, _sub, , ), X_Y, dot_of, __VA_ARGS__)
// NOLINTEND(bugprone-macro-parentheses)

#define ELEMENT(_) IN(_, x)
#define X(_)       INT(_, n) VECTOR(_, IN, x)
#define X_Y(_)     X(_) VECTOR(_, IN, y)
#define SB_X_Y(_)  INT(_, n) REAL(_, sb) VECTOR(_, IN, x) VECTOR(_, IN, y)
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
COMPLEX_DOT(PLAIN(dotu), .kind = DOT)
COMPLEX_DOT(PLAIN(dotc), .kind = DOT_CONJUGATED)
FORTRAN_FORMS(real, CABS1, ELEMENT, size_of, .kind = ABSOLUTE_SUM, .n = 1, .incx = 1)
FUNCTION(CBLAS, real, CABS1, ELEMENT, size_of, .kind = ABSOLUTE_SUM, .n = 1, .incx = 1)
#else
REDUCTION(real, PLAIN(dot), X_Y, dot_of, .kind = DOT)
#endif

#ifdef TYPE_s
INLINE double wide_dot_of(operands *p) {
    double result;
    reduce(p, &result);
    return result;
}

REDUCTION(double, dsdot, X_Y, wide_dot_of, .kind = DOT_IN_DOUBLE)
REDUCTION(float, sdsdot, SB_X_Y, dot_of, .kind = DOT_WITH_START)
#endif
