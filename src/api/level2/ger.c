/* A = A + alpha x y^T: the updates of rank 1 and 2, in full and packed storage. */
#include "api/signature.h"

INLINE tsr_status ger(arguments *p) {
    call c = p->call;
    bool general = p->structure == GENERAL;
    if (!p->at.y) {
        p->y = p->x;
        p->incy = p->incx;
    }
    /* (x y^H)^T = conj(y) x^T. A symmetric update is its own transpose. */
    if (by_rows(c) && p->structure != SYMMETRIC) {
        if (general) SWAP(p->m, p->n);
        SWAP(p->x, p->y);
        SWAP(p->incx, p->incy);
    }
    if (!(check_flags(p) && check_sizes(p) && check_increments(p) && check_lda(p)))
        return TSR_INVALID_ARGUMENT;
    int64_t m = rows_of_a(p);
    if (m == 0 || p->n == 0) return TSR_SUCCESS;
    if (!check_factors(p)) return TSR_INVALID_ARGUMENT;
    if (alpha_is_zero(p)) return TSR_SUCCESS;

    if (is_native(p) && !(check_operand(c, vector_footprint("x", p->x, m, p->incx)) &&
                          check_operand(c, vector_footprint("y", p->y, p->n, p->incy)) &&
                          check_operand(c, footprint_of_a(p))))
        return TSR_INVALID_ARGUMENT;

    bool one_is_conjugated = p->conjugates || p->structure == HERMITIAN;
    rank_update update = {.m = m,
                          .n = p->n,
                          .a = view_of_a(p, true),
                          .x = reading(p->x, m, p->incx),
                          .y = reading(p->y, p->n, p->incy),
                          .x_conjugated = one_is_conjugated && by_rows(c),
                          .y_conjugated = one_is_conjugated && !by_rows(c),
                          .adds_mirror = !general && p->at.y,
                          .alpha = p->alpha,
                          .routine = c.name};
    return RUN(c, update_rank, &update);
}

// clang-format off
#define X_AND_Y(_) VECTOR(_, IN, x) VECTOR(_, IN, y)
#define GER(_)  INT(_, m) INT(_, n) FACTOR(_, alpha) X_AND_Y(_) MATRIX(_, OUT, a)
#define SYR(_)  UPLO(_, uplo) INT(_, n) FACTOR(_, alpha) VECTOR(_, IN, x) MATRIX(_, OUT, a)
#define HER(_)  UPLO(_, uplo) INT(_, n) REAL(_, alpha) VECTOR(_, IN, x) MATRIX(_, OUT, a)
#define SPR(_)  UPLO(_, uplo) INT(_, n) FACTOR(_, alpha) VECTOR(_, IN, x) OUT(_, a)
#define HPR(_)  UPLO(_, uplo) INT(_, n) REAL(_, alpha) VECTOR(_, IN, x) OUT(_, a)
#define SYR2(_) UPLO(_, uplo) INT(_, n) FACTOR(_, alpha) X_AND_Y(_) MATRIX(_, OUT, a)
#define SPR2(_) UPLO(_, uplo) INT(_, n) FACTOR(_, alpha) X_AND_Y(_) OUT(_, a)
// clang-format on

NATIVE_ENTRANCE(syr, SYR, ger, .structure = SYMMETRIC)
NATIVE_ENTRANCE(spr, SPR, ger, .structure = SYMMETRIC, .form = PACKED)
#if IS_COMPLEX
ENTRANCES(geru, GER, ger, .structure = GENERAL)
ENTRANCES(gerc, GER, ger, .structure = GENERAL, .conjugates = true)
ENTRANCES(her, HER, ger, .structure = HERMITIAN, .real_alpha = true)
ENTRANCES(hpr, HPR, ger, .structure = HERMITIAN, .real_alpha = true, .form = PACKED)
ENTRANCES(her2, SYR2, ger, .structure = HERMITIAN)
ENTRANCES(hpr2, SPR2, ger, .structure = HERMITIAN, .form = PACKED)
#else /* LAPACK owns the Fortran names of the complex syr and spr. */
ENTRANCES(ger, GER, ger, .structure = GENERAL)
STANDARD_ENTRANCES(syr, SYR, ger, .structure = SYMMETRIC)
STANDARD_ENTRANCES(spr, SPR, ger, .structure = SYMMETRIC, .form = PACKED)
ENTRANCES(syr2, SYR2, ger, .structure = SYMMETRIC)
ENTRANCES(spr2, SPR2, ger, .structure = SYMMETRIC, .form = PACKED)
#endif
