/* A routine's three entrances, made from one list of its arguments.
 *
 * A family is the routines that share their checks and their view. Its file defines a struct of
 * their arguments and names it FAMILY_ARGUMENTS. The struct has
 *   - `call`;
 *   - the traits, which tell the family's routines apart;
 *   - a member for each name in their lists, which is 0 in a routine that lacks it; and
 *   - `at`, with each one's position in the list, from 1. Positions only go into messages.
 *
 * Then, with the routine's name, its list, the function that does the work, and its traits,
 *
 *     #define SPR(_) UPLO(_, uplo) INT(_, n) FACTOR(_, alpha) IN(_, x) INT(_, incx) OUT(_, a)
 *     ENTRANCES(spr, SPR, ger, .structure = SYMMETRIC, .form = PACKED)
 *
 * defines tsr_dspr, cblas_dspr and dspr_. The last of them is
 *
 *     void dspr_(const char *uplo, const int32_t *n, const double *alpha, const double *x,
 *                const int32_t *incx, double *a) {
 *         ger_arguments given = {.call = fortran_call("dspr_"),
 *                                .uplo = from_letter(&values_of_tsr_uplo, uplo), .n = *n,
 *                                .alpha = alpha, .x = x, .incx = *incx, .a = a,
 *                                .at.uplo = 1, .at.n = 2, ..., .at.a = 6,
 *                                .structure = SYMMETRIC, .form = PACKED};
 *         LOG_CALL(given.call, " uplo=%c n=%ld incx=%ld", ...);
 *         ger(&given);
 *     }
 *
 * The function is inlined, so the struct never exists in memory, and the traits fold away. */
#pragma once

#include "api/check.h"
#include "api/views.h"

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): these parameters are names and types

/* ---- The kinds of argument ----
 *
 * A list calls `_` for each argument, with how it is passed, its type in the native entrance, and
 * its name. A list of pointers, as a batch takes, is INS or OUTS. */
#define SIDE(_, x)   _(FLAG,    tsr_side,              x)
#define UPLO(_, x)   _(FLAG,    tsr_uplo,              x)
#define TRANS(_, x)  _(FLAG,    tsr_op,                x)
#define DIAG(_, x)   _(FLAG,    tsr_diag,              x)
#define INT(_, x)    _(INTEGER, int64_t,               x)
#define FACTOR(_, x) _(SCALAR,  const scalar *,        x)
#define REAL(_, x)   _(REAL,    const real *,          x)
#define IN(_, x)     _(POINTER, const scalar *,        x)
#define OUT(_, x)    _(POINTER, scalar *,              x)
#define INS(_, x)    _(POINTER, const scalar *const *, x)
#define OUTS(_, x)   _(POINTER, scalar *const *,       x)

/* Arrays of flags and of integers. Their elements stay as they came, so the family must read them
 * according to the entrance. */
#define TRANSES(_, x) _(FLAGS,    const tsr_op *,  x)
#define INTS(_, x)    _(INTEGERS, const int64_t *, x)

/* ---- The ways of passing ----
 *
 * Each has its type in CBLAS and in Fortran, the value that either gives to the family, and what
 * the log shows of it. */
#define FLAG_IN_CBLAS(type)            int
#define FLAG_IN_FORTRAN(type)          const char *
#define FLAG_FROM_CBLAS(type, x)       from_cblas(&values_of_##type, x)
#define FLAG_FROM_FORTRAN(type, x)     from_letter(&values_of_##type, x)
#define FLAG_LOG_FORMAT(x)             " " #x "=%c"
#define FLAG_LOG_VALUE(type, x)        , letter_of(given.call, &values_of_##type, given.x)

#define INTEGER_IN_CBLAS(type)         blas_int
#define INTEGER_IN_FORTRAN(type)       const blas_int *
#define INTEGER_FROM_CBLAS(type, x)    x
#define INTEGER_FROM_FORTRAN(type, x)  *x
#define INTEGER_LOG_FORMAT(x)          " " #x "=%" PRId64
#define INTEGER_LOG_VALUE(type, x)     , given.x

/* CBLAS passes a real number by value, and a complex one by address. */
#define SCALAR_IN_CBLAS(type)          BY_DOMAIN(scalar, type)
#define SCALAR_IN_FORTRAN(type)        type
#define SCALAR_FROM_CBLAS(type, x)     BY_DOMAIN(&x, x)
#define SCALAR_FROM_FORTRAN(type, x)   x
#define SCALAR_LOG_FORMAT(x)
#define SCALAR_LOG_VALUE(type, x)

#define REAL_IN_CBLAS(type)            real
#define REAL_IN_FORTRAN(type)          type
#define REAL_FROM_CBLAS(type, x)       &x
#define REAL_FROM_FORTRAN(type, x)     x
#define REAL_LOG_FORMAT(x)
#define REAL_LOG_VALUE(type, x)

#define POINTER_IN_CBLAS(type)         type
#define POINTER_IN_FORTRAN(type)       type
#define POINTER_FROM_CBLAS(type, x)    x
#define POINTER_FROM_FORTRAN(type, x)  x
#define POINTER_LOG_FORMAT(x)
#define POINTER_LOG_VALUE(type, x)

#define FLAGS_IN_CBLAS(type)           const int *
#define FLAGS_IN_FORTRAN(type)         const char *
#define FLAGS_FROM_CBLAS(type, x)      x
#define FLAGS_FROM_FORTRAN(type, x)    x
#define FLAGS_LOG_FORMAT(x)
#define FLAGS_LOG_VALUE(type, x)

#define INTEGERS_IN_CBLAS(type)        const blas_int *
#define INTEGERS_IN_FORTRAN(type)      const blas_int *
#define INTEGERS_FROM_CBLAS(type, x)   x
#define INTEGERS_FROM_FORTRAN(type, x) x
#define INTEGERS_LOG_FORMAT(x)
#define INTEGERS_LOG_VALUE(type, x)

/* ---- What a list turns into ----
 *
 * Each of these stands in for `_`. All but the format put a comma before each argument. */
#define NATIVE_PARAMETER(passed, type, x)  , type x
#define CBLAS_PARAMETER(passed, type, x)   , passed##_IN_CBLAS(type) x
#define FORTRAN_PARAMETER(passed, type, x) , passed##_IN_FORTRAN(type) x
#define NATIVE_VALUE(passed, type, x)      , .x = x
#define CBLAS_VALUE(passed, type, x)       , .x = passed##_FROM_CBLAS(type, x)
#define FORTRAN_VALUE(passed, type, x)     , .x = passed##_FROM_FORTRAN(type, x)
#define ENUMERATOR(passed, type, x)        , position_of_##x
#define POSITION(passed, type, x)          , .at.x = position_of_##x
#define LOG_FORMAT(passed, type, x)        passed##_LOG_FORMAT(x)
#define LOG_VALUE(passed, type, x)         passed##_LOG_VALUE(type, x)

/* For a list of parameters that has no handle or order before it. */
#define DROP_FIRST(first, ...)   __VA_ARGS__
#define WITHOUT_FIRST_COMMA(...) DROP_FIRST(__VA_ARGS__)

/* ---- The entrances ---- */

/* LOG_CALL must see the list's values as arguments of its own, so they are expanded first. */
#define LOG_EXPANDED(...) LOG_CALL(__VA_ARGS__)

/* Declares `given`, and logs it. */
#define TAKE_ARGUMENTS(the_call, LIST, VALUE, ...) \
    enum { before_the_first LIST(ENUMERATOR) }; \
    FAMILY_ARGUMENTS given = {.call = the_call LIST(VALUE) LIST(POSITION), __VA_ARGS__}; \
    LOG_EXPANDED(given.call, LIST(LOG_FORMAT) LIST(LOG_VALUE))

#define NATIVE_ENTRANCE(name, LIST, function, ...) \
    NATIVE_LINKAGE tsr_status NATIVE_NAME(name)(tsr_handle h LIST(NATIVE_PARAMETER)) { \
        TAKE_ARGUMENTS(native_call(__func__, h), LIST, NATIVE_VALUE, __VA_ARGS__); \
        return function(&given); \
    }

#define CBLAS_ENTRANCE(name, LIST, function, ...) \
    EXPORTED void CBLAS_NAME(name)(int order LIST(CBLAS_PARAMETER)) { \
        TAKE_ARGUMENTS(cblas_call(__func__, order), LIST, CBLAS_VALUE, __VA_ARGS__); \
        function(&given); \
    } \
    CBLAS_ALIAS(WITH_TYPE_LETTER(name))

#define FORTRAN_ENTRANCE(name, LIST, function, ...) \
    EXPORTED void FORTRAN_NAME(name)(WITHOUT_FIRST_COMMA(LIST(FORTRAN_PARAMETER))) { \
        TAKE_ARGUMENTS(fortran_call(__func__), LIST, FORTRAN_VALUE, __VA_ARGS__); \
        function(&given); \
    }

#define STANDARD_ENTRANCES(...) CBLAS_ENTRANCE(__VA_ARGS__) FORTRAN_ENTRANCE(__VA_ARGS__)
#define ENTRANCES(...)          NATIVE_ENTRANCE(__VA_ARGS__) STANDARD_ENTRANCES(__VA_ARGS__)

// NOLINTEND(bugprone-macro-parentheses)
// clang-format on
