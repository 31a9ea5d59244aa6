/* A routine's three entrances, made from one list of its arguments. For example,
 *
 *     #define SPR(_) _(UPLO, uplo) _(INT, n) _(FACTOR, alpha) _(IN, x) _(INT, incx) _(OUT, a)
 *     ENTRANCES(spr, SPR, ger, .form = PACKED, .structure = SYMMETRIC)
 *
 * defines tsr_dspr, cblas_dspr and dspr_. Each fills an `arguments`, logs it and calls ger(). */
#pragma once

#include "api/arguments.h"

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): these parameters are names and types

/* The kinds of argument. For the native, the CBLAS and the Fortran entrance in turn, each has a
 * type and a value; then come its format and its value in the log. */
#define FLAG_KIND(use, x, native_type, kind) use(x, \
    native_type, x,   int, from_cblas(&kind, x),   const char *, from_letter(&kind, x), \
    " " #x "=%c", , letter_of(&kind, given.x))
#define SIDE_KIND(use, x)  FLAG_KIND(use, x, tsr_side, SIDE)
#define UPLO_KIND(use, x)  FLAG_KIND(use, x, tsr_uplo, UPLO)
#define TRANS_KIND(use, x) FLAG_KIND(use, x, tsr_op, TRANS)
#define DIAG_KIND(use, x)  FLAG_KIND(use, x, tsr_diag, DIAG)
#define INT_KIND(use, x) use(x, \
    int64_t, x,   blas_int, x,   const blas_int *, *x,   " " #x "=%" PRId64, , given.x)
#define IN_KIND(use, x)     use(x, const scalar *, x,   const scalar *, x,   const scalar *, x, "", )
#define OUT_KIND(use, x)    use(x, scalar *, x,   scalar *, x,   scalar *, x, "", )
#define LIST_KIND(use, x, type) use(x, type, (const void *)x,   type, NULL,   type, NULL, "", )
#define INS_KIND(use, x)    LIST_KIND(use, x, const scalar *const *)
#define OUTS_KIND(use, x)   LIST_KIND(use, x, scalar *const *)
#define FACTOR_KIND(use, x) use(x, \
    const scalar *, x,   cblas_scalar, ADDRESS_OF(x),   const scalar *, x, "", )
#define REAL_KIND(use, x) use(x, \
    const real *, (const void *)x,   real, (void *)&x,   const real *, (const void *)x, "", )

/* What a list turns into. Most pieces start with a comma. */
#define NATIVE_PARAMETER_(x, type, ...)                     , type x
#define NATIVE_VALUE_(x, t1, value, ...)                    , .x = value
#define CBLAS_PARAMETER_(x, t1, v1, type, ...)              , type x
#define CBLAS_VALUE_(x, t1, v1, t2, value, ...)             , .x = value
#define FORTRAN_PARAMETER_(x, t1, v1, t2, v2, type, ...)    , type x
#define FORTRAN_VALUE_(x, t1, v1, t2, v2, t3, value, ...)   , .x = value
#define LOG_FORMAT_(x, t1, v1, t2, v2, t3, v3, format, ...) format
#define LOG_VALUE_(x, t1, v1, t2, v2, t3, v3, format, ...)  __VA_ARGS__

#define NATIVE_PARAMETER(kind, x)  kind##_KIND(NATIVE_PARAMETER_, x)
#define NATIVE_VALUE(kind, x)      kind##_KIND(NATIVE_VALUE_, x)
#define CBLAS_PARAMETER(kind, x)   kind##_KIND(CBLAS_PARAMETER_, x)
#define CBLAS_VALUE(kind, x)       kind##_KIND(CBLAS_VALUE_, x)
#define FORTRAN_PARAMETER(kind, x) kind##_KIND(FORTRAN_PARAMETER_, x)
#define FORTRAN_VALUE(kind, x)     kind##_KIND(FORTRAN_VALUE_, x)
#define LOG_FORMAT(kind, x)        kind##_KIND(LOG_FORMAT_, x)
#define LOG_VALUE(kind, x)         kind##_KIND(LOG_VALUE_, x)
#define COUNTED(kind, x)           , x##_at
#define POSITION(kind, x)          , .at.x = x##_at

#define AFTER_COMMA_(nothing, ...) __VA_ARGS__
#define AFTER_COMMA(...)           AFTER_COMMA_(__VA_ARGS__)

#define GATHER(through, LIST, VALUE, ...) \
    enum { none_at LIST(COUNTED) }; \
    arguments given = {.call = through LIST(VALUE) LIST(POSITION), __VA_ARGS__}; \
    if (logs_calls(given.call.handle)) \
        tsri_print_line("%s%s" LIST(LOG_FORMAT), __func__, order_in_log(given.call) LIST(LOG_VALUE))

#define NATIVE_ENTRANCE(name, LIST, function, ...) \
    NATIVE_LINKAGE tsr_status NATIVE_NAME(name)(tsr_handle h LIST(NATIVE_PARAMETER)) { \
        GATHER(native_call(__func__, h), LIST, NATIVE_VALUE, __VA_ARGS__); \
        return function(&given); \
    }

#define CBLAS_ENTRANCE(name, LIST, function, ...) \
    EXPORTED void CBLAS_NAME(name)(int order LIST(CBLAS_PARAMETER)) { \
        GATHER(cblas_call(__func__, order), LIST, CBLAS_VALUE, __VA_ARGS__); \
        function(&given); \
    }

#define STANDARD_ENTRANCES(name, LIST, function, ...) \
    CBLAS_ENTRANCE(name, LIST, function, __VA_ARGS__) \
    EXPORTED void FORTRAN_NAME(name)(AFTER_COMMA(LIST(FORTRAN_PARAMETER))) { \
        GATHER(fortran_call(__func__), LIST, FORTRAN_VALUE, __VA_ARGS__); \
        function(&given); \
    }

#define ENTRANCES(...) NATIVE_ENTRANCE(__VA_ARGS__) STANDARD_ENTRANCES(__VA_ARGS__)

/* Runs of arguments that many lists share. */
#define MATRIX(_, use, a) _(use, a) _(INT, ld##a)
#define VECTOR(_, use, x) _(use, x) _(INT, inc##x)
#define TRIANGLE(_)       _(UPLO, uplo) _(TRANS, trans) _(DIAG, diag)
#define MATRICES(_, use, a) MATRIX(_, use, a) _(INT, stride_##a)
#define VECTORS(_, use, x)  VECTOR(_, use, x) _(INT, stride_##x)

// NOLINTEND(bugprone-macro-parentheses)
// clang-format on
