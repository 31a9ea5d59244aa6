/* Copies of a triangle between full and packed storage. The packed array is `b` here. */
#include "api/signature.h"
#include "api/storage.h"

INLINE tsr_status convert(arguments *p, bool packs) {
    call c = p->call;
    if (!(check_flags(p) && check_sizes(p) && check_lda(p))) return TSR_INVALID_ARGUMENT;
    if (p->n == 0) return TSR_SUCCESS;
    arguments packed = {
        .call = c, .form = PACKED, .structure = TRIANGULAR, .uplo = p->uplo, .n = p->n, .a = p->b};
    footprint a = footprint_of_a(p);
    footprint ap = footprint_of_a(&packed);
    ap.name = "ap";
    footprint output = packs ? ap : a;
    if (!(check_operand(c, output) && check_input(c, packs ? a : ap, true, output)))
        return TSR_INVALID_ARGUMENT;
    p->lda = tame_stride(a);
    triangle_copy copy = {p->n, view_of_a(p, true), view_of_a(&packed, true), c.name};
    if (!packs) SWAP(copy.from, copy.to);
    return RUN(c, copy_triangle, &copy);
}

INLINE tsr_status tpttr(arguments *p) { return convert(p, false); }
INLINE tsr_status trttp(arguments *p) { return convert(p, true); }

// clang-format off
#define TPTTR(_) _(UPLO, uplo) _(INT, n) _(IN, b) MATRIX(_, OUT, a)
#define TRTTP(_) _(UPLO, uplo) _(INT, n) MATRIX(_, IN, a) _(OUT, b)
// clang-format on

NATIVE_ENTRANCE(tpttr, TPTTR, tpttr, .structure = TRIANGULAR)
NATIVE_ENTRANCE(trttp, TRTTP, trttp, .structure = TRIANGULAR)
