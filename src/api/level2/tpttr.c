/* Copies of a triangle between full storage, in `a`, and packed storage, in `ap`. Both routines are
 * native only. */
#include "api/signature.h"
#include "api/storage.h"

typedef struct {
    call call;

    bool packs;

    unsigned uplo;
    int64_t n, lda;
    const scalar *a, *ap;
    struct {
        int uplo, n, lda, a, ap;
    } at;
} tpttr_arguments;

INLINE stored_matrix triangle_in(const tpttr_arguments *p, storage form, const scalar *start) {
    return (stored_matrix){.form = form,
                           .structure = TRIANGULAR,
                           .lower = p->uplo == TSR_LOWER,
                           .m = p->n,
                           .n = p->n,
                           .start = start,
                           .lda = p->lda};
}

INLINE tsr_status convert(const tpttr_arguments *p) {
    call c = p->call;
    stored_matrix full = triangle_in(p, FULL, p->a);
    stored_matrix packed = triangle_in(p, PACKED, p->ap);
    if (!(CHECK_FLAG(p, tsr_uplo, uplo) && CHECK_SIZE(p, n) && check_lda(c, p->at.lda, &full)))
        return TSR_INVALID_ARGUMENT;
    if (p->n == 0) return TSR_SUCCESS;

    footprint a = footprint_of_stored("a", &full);
    footprint ap = footprint_of_stored("ap", &packed);
    footprint input = p->packs ? a : ap;
    footprint output = p->packs ? ap : a;
    if (!(check_operand(c, output) && check_input(c, input, true, output)))
        return TSR_INVALID_ARGUMENT;

    full.lda = tame_stride(a);
    triangle_copy copy = {.n = p->n,
                          .from = view_of_stored(p->packs ? &full : &packed, true),
                          .to = view_of_stored(p->packs ? &packed : &full, true),
                          .routine = c.name};
    return RUN(c, copy_triangle, &copy);
}

#define FAMILY_ARGUMENTS tpttr_arguments

// clang-format off
#define TPTTR(_) UPLO(_, uplo) INT(_, n) IN(_, ap) OUT(_, a) INT(_, lda)
#define TRTTP(_) UPLO(_, uplo) INT(_, n) IN(_, a) INT(_, lda) OUT(_, ap)
// clang-format on

NATIVE_ENTRANCE(tpttr, TPTTR, convert, .packs = false)
NATIVE_ENTRANCE(trttp, TRTTP, convert, .packs = true)
