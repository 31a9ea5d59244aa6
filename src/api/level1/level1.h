/* The entrances of level 1 are made from lists too (signature.h). They differ from the others in
 * three ways. They log and check nothing until they have tried the short cut in cpu/vector/. CBLAS
 * has no order here, and so its call is like Fortran's. And the names and results are irregular, so
 * each macro takes a whole name, such as dznrm2. */
#pragma once

#include "api/level1/arguments.h"
#include "api/signature.h"
#include "cpu/vector/vector.h"

/* A routine with a real result or factor has a second letter if its vectors are complex. */
#define REAL_LETTER BY_PRECISION(s, d)
#define PLAIN(routine) WITH_TYPE_LETTER(routine)
#define GIVING_REAL(routine) PASTE(BY_DOMAIN(, REAL_LETTER), TYPE_LETTER, routine, ) /* dznrm2 */
#define TAKING_REAL(routine) PASTE(TYPE_LETTER, BY_DOMAIN(, REAL_LETTER), routine, ) /* zdscal */

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): these parameters are names and types

/* Below, `style` is CBLAS or FORTRAN, and the traits come last. */
#define PARAMETERS(style, LIST) WITHOUT_FIRST_COMMA(LIST(style##_PARAMETER))
#define STANDARD_ARGUMENTS(style, LIST, ...) \
    (&(FAMILY_ARGUMENTS){.call = fortran_call(__func__) LIST(style##_VALUE), __VA_ARGS__})
#define NATIVE_ARGUMENTS(LIST, ...) \
    (&(FAMILY_ARGUMENTS){.call = native_call(__func__, h) LIST(NATIVE_VALUE), __VA_ARGS__})

/* A standard entrance that returns what `function` does, as this type, which may be void. */
#define FUNCTION(style, type, name, LIST, function, ...) \
    EXPORTED type style##_SYMBOL(name)(PARAMETERS(style, LIST)) { \
        return (type)function(STANDARD_ARGUMENTS(style, LIST, __VA_ARGS__)); \
    } \
    style##_ALIAS(name)

/* The native entrance of a routine that has no result, and all three. */
#define NATIVE_ROUTINE(name, LIST, function, ...) \
    NATIVE_LINKAGE tsr_status NATIVE_SYMBOL(name)(tsr_handle h LIST(NATIVE_PARAMETER)) { \
        return function(NATIVE_ARGUMENTS(LIST, __VA_ARGS__)); \
    }
#define ROUTINE(name, LIST, function, ...) \
    NATIVE_ROUTINE(name, LIST, function, __VA_ARGS__) \
    FUNCTION(CBLAS, void, name, LIST, function, __VA_ARGS__) \
    FUNCTION(FORTRAN, void, name, LIST, function, __VA_ARGS__)

// NOLINTEND(bugprone-macro-parentheses)
// clang-format on

INLINE void log_vectors(call c, int vectors, int64_t n, int64_t incx, int64_t incy) {
    if (vectors == 1)
        LOG_CALL(c, " n=%" PRId64 " incx=%" PRId64, n, incx);
    else
        LOG_CALL(c, " n=%" PRId64 " incx=%" PRId64 " incy=%" PRId64, n, incx, incy);
}

/* Whether has_pointer would pass this, but with no report. The short cut asks that. */
INLINE bool is_given(call c, const void *pointer) { return !is_native(c) || pointer; }

INLINE bool has_vector(call c, const char *name, const scalar *x, int64_t n, int64_t inc) {
    return !is_native(c) || check_operand(c, vector_footprint(name, x, n, inc));
}
