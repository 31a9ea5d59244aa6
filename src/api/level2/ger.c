/* A = A + alpha x y^T: the updates of rank 1 and 2, in full and packed storage. */
#include "api/signature.h"
#include "api/storage.h"

typedef struct {
    call call;

    structure structure;
    storage form;
    bool conjugates_y; /* as gerc does. A Hermitian update does so too, without being told. */
    bool adds_mirror;  /* an update of rank 2 */

    unsigned uplo;
    int64_t m, n, lda, incx, incy;
    const void *alpha; /* a real in her and hpr */
    const scalar *x, *y;
    scalar *a;
    struct {
        int uplo, m, n, lda, incx, incy, alpha, x, y, a;
    } at;
} ger_arguments;

INLINE tsr_status ger(ger_arguments *p) {
    call c = p->call;
    bool general = p->structure == GENERAL;
    bool hermitian = p->structure == HERMITIAN;
    bool has_y = general || p->adds_mirror;
    if (!has_y) {
        p->y = p->x;
        p->incy = p->incx;
    }
    /* (x y^H)^T = conj(y) x^T. A symmetric update is its own transpose. */
    if (by_rows(c) && p->structure != SYMMETRIC) {
        if (general) SWAP(p->m, p->n);
        SWAP(p->x, p->y);
        SWAP(p->incx, p->incy);
    }
    stored_matrix stored = {.form = p->form,
                            .structure = p->structure,
                            .lower = !general && stores_lower(c, p->uplo),
                            .m = general ? p->m : p->n,
                            .n = p->n,
                            .start = p->a,
                            .lda = p->lda};
    if (!(check_order(c) && CHECK_FLAG(p, tsr_uplo, uplo) && CHECK_SIZE(p, m) && CHECK_SIZE(p, n) &&
          CHECK_INCREMENT(p, incx) && CHECK_INCREMENT(p, incy) && check_lda(c, p->at.lda, &stored)))
        return TSR_INVALID_ARGUMENT;
    if (stored.m == 0 || stored.n == 0) return TSR_SUCCESS;
    if (!has_pointer(c, "alpha", p->alpha)) return TSR_INVALID_ARGUMENT;
    p->alpha = factor_for_inputs(c.handle, p->alpha, p->x && p->y);
    bool real_alpha = hermitian && !p->adds_mirror;
    if (factor_is(c.handle, p->alpha, real_alpha, 0)) return TSR_SUCCESS;

    if (is_native(c) && !(check_operand(c, vector_footprint("x", p->x, stored.m, p->incx)) &&
                          check_operand(c, vector_footprint("y", p->y, stored.n, p->incy)) &&
                          check_operand(c, footprint_of_stored("a", &stored))))
        return TSR_INVALID_ARGUMENT;

    bool one_is_conjugated = p->conjugates_y || hermitian;
    rank_update update = {.m = stored.m,
                          .n = stored.n,
                          .a = view_of_stored(&stored, true),
                          .x = reading(p->x, stored.m, p->incx),
                          .y = reading(p->y, stored.n, p->incy),
                          .x_conjugated = one_is_conjugated && by_rows(c),
                          .y_conjugated = one_is_conjugated && !by_rows(c),
                          .adds_mirror = p->adds_mirror,
                          .alpha = p->alpha,
                          .routine = c.name};
    return RUN(c, update_rank, &update);
}

#define FAMILY_ARGUMENTS ger_arguments

// clang-format off
#define GER(_)  INT(_, m) INT(_, n) FACTOR(_, alpha) IN(_, x) INT(_, incx) IN(_, y) INT(_, incy) \
                OUT(_, a) INT(_, lda)
#define SPR(_)  UPLO(_, uplo) INT(_, n) FACTOR(_, alpha) IN(_, x) INT(_, incx) OUT(_, a)
#define HPR(_)  UPLO(_, uplo) INT(_, n) REAL(_, alpha) IN(_, x) INT(_, incx) OUT(_, a)
#define SPR2(_) UPLO(_, uplo) INT(_, n) FACTOR(_, alpha) IN(_, x) INT(_, incx) \
                IN(_, y) INT(_, incy) OUT(_, a)
#define SYR(_)  SPR(_) INT(_, lda)
#define HER(_)  HPR(_) INT(_, lda)
#define SYR2(_) SPR2(_) INT(_, lda)
// clang-format on

NATIVE_ENTRANCE(syr, SYR, ger, .structure = SYMMETRIC)
NATIVE_ENTRANCE(spr, SPR, ger, .structure = SYMMETRIC, .form = PACKED)
NATIVE_ENTRANCE(syr2, SYR2, ger, .structure = SYMMETRIC, .adds_mirror = true)
#if IS_COMPLEX
ENTRANCES(geru, GER, ger, .structure = GENERAL)
ENTRANCES(gerc, GER, ger, .structure = GENERAL, .conjugates_y = true)
ENTRANCES(her, HER, ger, .structure = HERMITIAN)
ENTRANCES(hpr, HPR, ger, .structure = HERMITIAN, .form = PACKED)
ENTRANCES(her2, SYR2, ger, .structure = HERMITIAN, .adds_mirror = true)
ENTRANCES(hpr2, SPR2, ger, .structure = HERMITIAN, .form = PACKED, .adds_mirror = true)
#else /* LAPACK owns the Fortran names of the complex syr and spr. */
ENTRANCES(ger, GER, ger, .structure = GENERAL)
STANDARD_ENTRANCES(syr, SYR, ger, .structure = SYMMETRIC)
STANDARD_ENTRANCES(spr, SPR, ger, .structure = SYMMETRIC, .form = PACKED)
STANDARD_ENTRANCES(syr2, SYR2, ger, .structure = SYMMETRIC, .adds_mirror = true)
ENTRANCES(spr2, SPR2, ger, .structure = SYMMETRIC, .form = PACKED, .adds_mirror = true)
#endif
