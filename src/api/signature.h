/* A routine's three entrances, made from one list of its arguments. For example,
 *
 *     #define SPR(_) UPLO(_, uplo) INT(_, n) FACTOR(_, alpha) IN(_, x) INT(_, incx) OUT(_, a)
 *     ENTRANCES(spr, SPR, ger, .form = PACKED, .structure = SYMMETRIC)
 *
 * defines tsr_dspr, cblas_dspr and dspr_. Each fills an `arguments`, logs it and calls ger(). */
#pragma once

#include "api/storage.h"

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): these parameters are names and types

/* The kinds of argument. For the native, the CBLAS and the Fortran entrance in turn, each has a
 * type and a value; then come its format and its value in the log. */
#define FLAG(_, x, native_type, kind) _(x, \
    native_type, x,   int, from_cblas(&kind, x),   const char *, from_letter(&kind, x), \
    " " #x "=%c", , letter_of(given.call, &kind, given.x))
#define SIDE(_, x)  FLAG(_, x, tsr_side, SIDE)
#define UPLO(_, x)  FLAG(_, x, tsr_uplo, UPLO)
#define TRANS(_, x) FLAG(_, x, tsr_op, TRANS)
#define DIAG(_, x)  FLAG(_, x, tsr_diag, DIAG)
#define INT(_, x) _(x, \
    int64_t, x,   blas_int, x,   const blas_int *, *x,   " " #x "=%" PRId64, , given.x)
#define POINTER(_, x, type, value) _(x, type, value,   type, value,   type, value, "", )
#define IN(_, x)   POINTER(_, x, const scalar *, x)
#define OUT(_, x)  POINTER(_, x, scalar *, x)
#define INS(_, x)  POINTER(_, x, const scalar *const *, (const void *)x)
#define OUTS(_, x) POINTER(_, x, scalar *const *, (const void *)x)
#define FACTOR(_, x) _(x, const scalar *, x,  cblas_scalar, ADDRESS_OF(x),  const scalar *, x, "", )
#define REAL(_, x) _(x, \
    const real *, (const void *)x,   real, (void *)&x,   const real *, (const void *)x, "", )

/* What a list turns into. Most pieces start with a comma. */
#define NATIVE_PARAMETER(x, type, ...)                     , type x
#define NATIVE_VALUE(x, t1, value, ...)                    , .x = value
#define CBLAS_PARAMETER(x, t1, v1, type, ...)              , type x
#define CBLAS_VALUE(x, t1, v1, t2, value, ...)             , .x = value
#define FORTRAN_PARAMETER(x, t1, v1, t2, v2, type, ...)    , type x
#define FORTRAN_VALUE(x, t1, v1, t2, v2, t3, value, ...)   , .x = value
#define LOG_FORMAT(x, t1, v1, t2, v2, t3, v3, format, ...) format
#define LOG_VALUE(x, t1, v1, t2, v2, t3, v3, format, ...)  __VA_ARGS__
#define COUNTED(x, ...)                                    , x##_at
#define POSITION(x, ...)                                   , .at.x = x##_at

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
    } \
    CBLAS_ALIAS(PASTE(TYPE_LETTER, name, , ))

#define FORTRAN_ENTRANCE(name, LIST, function, ...) \
    EXPORTED void FORTRAN_NAME(name)(AFTER_COMMA(LIST(FORTRAN_PARAMETER))) { \
        GATHER(fortran_call(__func__), LIST, FORTRAN_VALUE, __VA_ARGS__); \
        function(&given); \
    }

#define STANDARD_ENTRANCES(...) CBLAS_ENTRANCE(__VA_ARGS__) FORTRAN_ENTRANCE(__VA_ARGS__)
#define ENTRANCES(...) NATIVE_ENTRANCE(__VA_ARGS__) STANDARD_ENTRANCES(__VA_ARGS__)

/* Runs of arguments that many lists share. */
#define MATRIX(_, use, a) use(_, a) INT(_, ld##a)
#define VECTOR(_, use, x) use(_, x) INT(_, inc##x)
#define TRIANGLE(_)       UPLO(_, uplo) TRANS(_, trans) DIAG(_, diag)
#define MATRICES(_, use, a) MATRIX(_, use, a) INT(_, stride_##a)
#define VECTORS(_, use, x)  VECTOR(_, use, x) INT(_, stride_##x)

// NOLINTEND(bugprone-macro-parentheses)
// clang-format on
