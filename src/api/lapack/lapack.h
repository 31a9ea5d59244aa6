/* The entrances of LAPACK's routines, which build on signature.h. There is no CBLAS form, and the
 * Fortran one differs from the native one in its last arguments:
 *
 *     tsr_dgetri(h, n, a, lda, ipiv,              info)
 *     dgetri_   (   n, a, lda, ipiv, work, lwork, info)
 *
 * So a routine's list ends before those, and its entrances are
 *
 *     NATIVE_WITH_INFO(getri, GETRI, getri)
 *     FORTRAN_WITH_WORK(getri, GETRI, getri)
 *
 * A native call that cannot fail has no info, and is a plain NATIVE_ENTRANCE. A family's struct has
 * the members `info` and `at.info`, and where it needs them `work`, `lwork` and their positions. */
#pragma once

#include "api/signature.h"
#include "lapack/lapack.h"

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): these parameters are names and types

#define INDICES_IN(_, x)  _(POINTER, const blas_int *, x)
#define INDICES_OUT(_, x) _(POINTER, blas_int *,       x)
#define REALS_OUT(_, x)   _(POINTER, real *,           x)

#define NATIVE_WITH_INFO(name, LIST, function, ...) \
    NATIVE_LINKAGE tsr_status NATIVE_NAME(name)(tsr_handle h LIST(NATIVE_PARAMETER), \
                                                blas_int *info) { \
        TAKE_ARGUMENTS(native_call(__func__, h), LIST, NATIVE_VALUE, .info = info, __VA_ARGS__); \
        return function(&given); \
    }

/* The body of a Fortran entrance. The info of a refused call is minus the argument's position. */
#define CALL_FROM_FORTRAN(LIST, function, ...) \
    int refused = 0; \
    TAKE_ARGUMENTS(lapack_call(__func__, &refused), LIST, FORTRAN_VALUE, .info = info, \
                   __VA_ARGS__); \
    *info = 0; \
    if (function(&given) != TSR_SUCCESS) *info = -refused

#define FORTRAN_WITH_INFO(name, LIST, function, ...) \
    EXPORTED void FORTRAN_NAME(name)(WITHOUT_FIRST_COMMA(LIST(FORTRAN_PARAMETER)), \
                                     blas_int *info) { \
        CALL_FROM_FORTRAN(LIST, function, __VA_ARGS__); \
    }

#define PLUS_ONE(passed, type, x) + 1
#define FORTRAN_WITH_WORK(name, LIST, function, ...) \
    EXPORTED void FORTRAN_NAME(name)(WITHOUT_FIRST_COMMA(LIST(FORTRAN_PARAMETER)), scalar *work, \
                                     const blas_int *lwork, blas_int *info) { \
        CALL_FROM_FORTRAN(LIST, function, .work = work, .lwork = *lwork, \
                          .at.lwork = 2 LIST(PLUS_ONE), __VA_ARGS__); \
    }

// NOLINTEND(bugprone-macro-parentheses)
// clang-format on

INLINE call lapack_call(const char *name, int *refused) {
    return (call){.entrance = FORTRAN, .name = name, .refused = refused};
}

/* ---- Checks ---- */

/* LAPACK has no letter for a conjugate that is not transposed, as OpenBLAS's BLAS has. */
#define CHECK_TRANS(p)                                                                             \
    (CHECK_FLAG(p, tsr_op, trans) &&                                                               \
     ((p)->trans != CONJ_NO_TRANS || REFUSE((p)->call, (p)->at.trans, "trans")))

/* A size that a pivot or an info must be able to hold. Only a native call can pass a larger one. */
INLINE bool check_fits_index(call c, const char *name, int64_t size) {
    return !is_native(c) || size <= INT32_MAX ||
           REFUSE(c, NO_POSITION, "%s is %" PRId64 ", must be below 2^31", name, size);
}

/* A native call's matrix, which may be null if it has no elements. */
INLINE bool check_matrix(call c, const char *name, const scalar *start, int64_t rows,
                         int64_t columns, int64_t ld) {
    return !is_native(c) || rows == 0 || columns == 0 ||
           check_operand(c, matrix_footprint(name, start, rows, columns, ld));
}

/* These routines have no other back end. A family asks this after its checks, and before it writes
 * or reads anything. */
INLINE tsr_status require_cpu(call c) {
    const backend *side = backend_of(c.handle);
    return side == &tsri_cpu_backend ? TSR_SUCCESS : tsri_not_supported(side, c.name);
}

/* ---- The workspace ----
 *
 * Scratch memory comes from the arena, so neither the speed nor the bits depend on lwork. But many
 * programs make one query, and pass the same workspace on: sytrf's to sytri, which needs n elements
 * and is not told how many there are, or geqrf's to ormqr. So a query asks for no less than the
 * reference's does, which is a block of 32 or 64 columns. */

enum {
    WORKSPACE_QUERY = -1,
    QR_WORK_COLUMNS = 32,
    ELIMINATION_WORK_COLUMNS = 64,
    /* No more is asked for than is needed, beyond this. A caller's sums of such numbers must fit in
     * 32 bits. */
    MOST_SPARE_WORK = 1 << 24,
};

INLINE bool is_query(call c, int64_t lwork) { return !is_native(c) && lwork == WORKSPACE_QUERY; }

INLINE bool check_workspace(call c, int position, int64_t lwork, int64_t least) {
    return is_native(c) || is_query(c, lwork) || lwork >= least || REFUSE(c, position, "lwork");
}
#define CHECK_WORKSPACE(p, least) check_workspace((p)->call, (p)->at.lwork, (p)->lwork, least)

INLINE int64_t block_of_work(int64_t rows, int64_t columns) {
    return min(rows, MOST_SPARE_WORK) * columns;
}

/* The answer to a query, which every other call gives too. A real may not hold the number exactly,
 * and the caller must not get one that is too small. */
INLINE void report_workspace(call c, scalar *work, int64_t least, int64_t customary) {
    if (is_native(c)) return;
    int64_t best = max(least, min(customary, MOST_SPARE_WORK));
    real rounded = (real)best;
    if ((uint64_t)rounded < (uint64_t)best)
        rounded = BY_PRECISION(nextafterf, nextafter)(rounded, INFINITY);
    *work = rounded;
}

/* ---- Views ---- */

/* The view may be of an input, which the routine then does not write. */
INLINE dense dense_view(const scalar *start, int64_t rows, int64_t columns, int64_t ld) {
    return (dense){(scalar *)start, rows, columns,
                   tame_stride(matrix_footprint("", start, rows, columns, ld))};
}

INLINE indices indices_view(const blas_int *first) {
    return (indices){(void *)first, .wide = sizeof *first == sizeof(int64_t)};
}
