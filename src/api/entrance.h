/* What the entrances of every routine share: names, calling conventions, flags and views. */
#pragma once

#include "api/call.h"
#include "core/backend.h"
#include "runtime/status.h"

#include <inttypes.h>

/* Each file in api/level?/ is compiled twice per type. With WIDE_INTEGERS it gives the twins that
 * take 64-bit integers, and its native entrances become unused static functions, so all else in it
 * is static. CBLAS_NAME(gemv) is cblas_dgemv or cblas_dgemv_64; a _SYMBOL takes a whole name. */
#ifdef WIDE_INTEGERS
typedef int64_t blas_int;
#define NATIVE_LINKAGE static inline __attribute__((unused))
#define NATIVE_SYMBOL(name) PASTE(unused_, name, , )
#define CBLAS_SYMBOL(name) PASTE(cblas_, name, _64, )
#define FORTRAN_SYMBOL(name) PASTE(name, _64_, , )
#define CBLAS_ALIAS(name) SPELLED_AS_IN_JULIA(name);
#else
typedef int32_t blas_int;
#define NATIVE_LINKAGE
#define NATIVE_SYMBOL(name) PASTE(tsr_, name, , )
#define CBLAS_SYMBOL(name) PASTE(cblas_, name, , )
#define FORTRAN_SYMBOL(name) PASTE(name, _, , )
#define CBLAS_ALIAS(name)
#endif
#define FORTRAN_ALIAS(name) /* Julia spells these as the reference does */

#define NATIVE_NAME(routine) NATIVE_SYMBOL(PASTE(TYPE_LETTER, routine, , ))
#define CBLAS_NAME(routine) CBLAS_SYMBOL(PASTE(TYPE_LETTER, routine, , ))
#define FORTRAN_NAME(routine) FORTRAN_SYMBOL(PASTE(TYPE_LETTER, routine, , ))

/* Hands views to an operation of the call's back end, if it has that one. The CPU has them all. */
#define RUN(c, operation, ...)                                                                     \
    (!(c).handle ? TYPED(cpu_operations).operation(EXECUTION_OF(NULL), __VA_ARGS__)                \
     : operations_of((c).handle->backend)->operation                                               \
         ? operations_of((c).handle->backend)->operation(EXECUTION_OF((c).handle), __VA_ARGS__)    \
         : tsri_not_supported((c).handle->backend, (c).name))

/* CBLAS passes a real scalar by value and a complex one by address. */
typedef BY_DOMAIN(scalar, const scalar *) cblas_scalar;
#define ADDRESS_OF(cblas_argument) BY_DOMAIN(&(cblas_argument), (cblas_argument))

enum { CBLAS_ROW_MAJOR = 101, CBLAS_COL_MAJOR = 102 };

INLINE call native_call(const char *name, tsr_handle h) { return (call){NATIVE, name, h, NULL}; }
INLINE call fortran_call(const char *name) { return (call){FORTRAN, name, NULL, NULL}; }

INLINE call cblas_call(const char *name, int order) {
    if (order == CBLAS_COL_MAJOR) return (call){CBLAS_BY_COLUMNS, name, NULL, NULL};
    return (call){order == CBLAS_ROW_MAJOR ? CBLAS_BY_ROWS : CBLAS_BAD_ORDER, name, NULL, NULL};
}

/* A row-major matrix is the transpose of a column-major one. */
INLINE bool by_rows(call c) { return c.entrance == CBLAS_BY_ROWS; }
INLINE bool stores_lower(call c, tsr_uplo uplo) { return (uplo == TSR_LOWER) != by_rows(c); }

/* op(A) is the conjugate of A. This is OpenBLAS's CblasConjNoTrans or 'R'; native calls lack it. */
enum { CONJ_NO_TRANS = TSR_CONJ_TRANS + 1 };

/* A kind of flag. Its values are in the order of the native enum, which has the first of them. */
typedef struct {
    const char *native_values, *letters;
    unsigned first_in_cblas;
    int cblas_step, count, native_count;
    uint8_t place_of_letter[256]; /* from 1, and 0 for any other byte; quicker than comparing */
} flag;

#define LETTER(capital, place) [capital] = (place), [(capital) - 'A' + 'a'] = (place)
/* clang-format off */
static const flag UPLO = {"TSR_LOWER or TSR_UPPER", "LU", 122, -1, 2, 2,
                          {LETTER('L', 1), LETTER('U', 2)}};
static const flag DIAG = {"TSR_NON_UNIT or TSR_UNIT", "NU", 131, 1, 2, 2,
                          {LETTER('N', 1), LETTER('U', 2)}};
static const flag SIDE = {"TSR_LEFT or TSR_RIGHT", "LR", 141, 1, 2, 2,
                          {LETTER('L', 1), LETTER('R', 2)}};
static const flag TRANS = {"TSR_NO_TRANS, TSR_TRANS or TSR_CONJ_TRANS", "NTCR", 111, 1, 4, 3,
                           {LETTER('N', 1), LETTER('T', 2), LETTER('C', 3), LETTER('R', 4)}};
/* clang-format on */

/* These two give the native value, or one that is out of range. */
INLINE unsigned from_letter(const flag *f, const char *letter) {
    return f->place_of_letter[(uint8_t)*letter] - 1U;
}

INLINE unsigned from_cblas(const flag *f, unsigned value) {
    return (value - f->first_in_cblas) * f->cblas_step;
}

INLINE bool is_value_of(call c, const flag *f, unsigned value) {
    return value < (unsigned)(c.entrance == NATIVE ? f->native_count : f->count);
}

INLINE int letter_of(call c, const flag *f, unsigned value) {
    return is_value_of(c, f, value) ? f->letters[value] : '?';
}

INLINE const char *order_in_log(call c) { return by_rows(c) ? " order=R" : ""; }

#define LOG_CALL(c, format, ...)                                                                   \
    (logs_calls((c).handle)                                                                        \
         ? tsri_print_line("%s%s " format, (c).name, order_in_log(c), __VA_ARGS__)                 \
         : (void)0)

/* With a negative increment, the first element is at the far end. */
INLINE in_vector reading(const scalar *x, int64_t n, int64_t inc) {
    return (in_vector){inc < 0 && x ? x - (n - 1) * inc : x, inc};
}

INLINE out_vector writing(scalar *x, int64_t n, int64_t inc) {
    return (out_vector){inc < 0 ? x - (n - 1) * inc : x, inc};
}
