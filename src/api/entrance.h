/* The two ends of every entrance: its name and its `call`, and the way on to the back end. */
#pragma once

#include "api/call.h"
#include "core/backend.h"
#include "runtime/status.h"

#include <inttypes.h>

/* Each file in api/level?/ and api/lapack/ is compiled twice per type:
 *
 *                          native              CBLAS            Fortran     blas_int
 *     plainly              tsr_dgemv           cblas_dgemv      dgemv_      32 bits
 *     with WIDE_INTEGERS   static and unused   cblas_dgemv_64   dgemv_64_   64 bits
 *
 * So all else in such a file is static, or is left out with WIDE_INTEGERS. A _SYMBOL macro takes a
 * name with its type's letter, and a _NAME macro adds the letter. An _ALIAS is Julia's spelling. */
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

#define WITH_TYPE_LETTER(routine) PASTE(TYPE_LETTER, routine, , )
#define NATIVE_NAME(routine) NATIVE_SYMBOL(WITH_TYPE_LETTER(routine))
#define CBLAS_NAME(routine) CBLAS_SYMBOL(WITH_TYPE_LETTER(routine))
#define FORTRAN_NAME(routine) FORTRAN_SYMBOL(WITH_TYPE_LETTER(routine))

INLINE call native_call(const char *name, tsr_handle h) {
    return (call){.entrance = NATIVE, .name = name, .handle = h};
}

INLINE call fortran_call(const char *name) { return (call){.entrance = FORTRAN, .name = name}; }

INLINE call cblas_call(const char *name, int order) {
    enum { ROW_MAJOR = 101, COLUMN_MAJOR = 102 };
    if (order == COLUMN_MAJOR) return (call){.entrance = CBLAS_BY_COLUMNS, .name = name};
    return (call){.entrance = order == ROW_MAJOR ? CBLAS_BY_ROWS : CBLAS_BAD_ORDER, .name = name};
}

INLINE bool is_native(call c) { return c.entrance == NATIVE; }

/* A row-major matrix is the transpose of a column-major one, which is all that a back end knows. */
INLINE bool by_rows(call c) { return c.entrance == CBLAS_BY_ROWS; }

/* Prints a call's line in the log, if that is on. The format starts with a space. */
#define LOG_CALL(c, format, ...)                                                                   \
    do {                                                                                           \
        if (!(c).is_logged && logs_calls((c).handle))                                              \
            tsri_print_line("%s%s" format, (c).name, by_rows(c) ? " order=R" : "", ##__VA_ARGS__); \
    } while (0)

/* Hands views to an operation of the call's back end, if it has that one. The CPU has them all. */
#define RUN(c, operation, ...)                                                                     \
    (!(c).handle ? TYPED(cpu_operations).operation(EXECUTION_OF(NULL), __VA_ARGS__)                \
     : operations_of((c).handle->backend)->operation                                               \
         ? operations_of((c).handle->backend)->operation(EXECUTION_OF((c).handle), __VA_ARGS__)    \
         : tsri_not_supported((c).handle->backend, (c).name))
