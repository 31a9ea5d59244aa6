/* The entrances of level 1 are made from lists too, but log and check nothing before they have
 * tried the short cut. A file defines `operands`, which has a `call` and a member for each name in
 * its lists. As in the reference, no size or increment is an error. */
#pragma once

#include "api/signature.h"
#include "cpu/vector/vector.h"

/* A routine with a real result or factor has a second letter if its vectors are complex. */
#define REAL_LETTER BY_PRECISION(s, d)
#define PLAIN(routine) PASTE(TYPE_LETTER, routine, , )
#define GIVING_REAL(routine) PASTE(BY_DOMAIN(, REAL_LETTER), TYPE_LETTER, routine, )
#define TAKING_REAL(routine) PASTE(TYPE_LETTER, BY_DOMAIN(, REAL_LETTER), routine, )

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): these parameters are names and types

/* `style` is CBLAS or FORTRAN. With no order and no errors, their calls are alike. */
#define NATIVE_OPERANDS(LIST, ...) \
    &(operands){.call = native_call(__func__, h) LIST(NATIVE_VALUE), __VA_ARGS__}
#define OPERANDS(style, LIST, ...) \
    &(operands){.call = fortran_call(__func__) LIST(style##_VALUE), __VA_ARGS__}
#define PARAMETERS(style, LIST) AFTER_COMMA(LIST(style##_PARAMETER))

#define FUNCTION(style, type, name, LIST, function, ...) \
    EXPORTED type style##_SYMBOL(name)(PARAMETERS(style, LIST)) { \
        return (type)function(OPERANDS(style, LIST, __VA_ARGS__)); \
    } \
    style##_ALIAS(name)

/* The three entrances of a routine that has no result. */
#define ROUTINE(name, LIST, function, ...) \
    NATIVE_LINKAGE tsr_status NATIVE_SYMBOL(name)(tsr_handle h LIST(NATIVE_PARAMETER)) { \
        return function(NATIVE_OPERANDS(LIST, __VA_ARGS__)); \
    } \
    FUNCTION(CBLAS, void, name, LIST, function, __VA_ARGS__) \
    FUNCTION(FORTRAN, void, name, LIST, function, __VA_ARGS__)

// NOLINTEND(bugprone-macro-parentheses)
// clang-format on

INLINE void log_vectors(call c, int vectors, int64_t n, int64_t incx, int64_t incy) {
    if (vectors == 1) LOG_CALL(c, "n=%" PRId64 " incx=%" PRId64, n, incx);
    if (vectors == 2) LOG_CALL(c, "n=%" PRId64 " incx=%" PRId64 " incy=%" PRId64, n, incx, incy);
}

/* Only native calls have their pointers checked. */
INLINE bool is_given(call c, const void *pointer) { return c.entrance != NATIVE || pointer; }

INLINE bool has_pointer(call c, const char *name, const void *pointer) {
    return c.entrance != NATIVE || check_pointer(c, name, pointer);
}

INLINE bool has_vector(call c, const char *name, const scalar *x, int64_t n, int64_t inc) {
    return c.entrance != NATIVE || check_operand(c, vector_footprint(name, x, n, inc));
}
