/* Copies of a triangle between full and packed storage. */
#include "api/signature.h"

INLINE tsr_status convert(arguments *p) {
    call c = p->call;
    if (!(check_flags(p) && check_sizes(p) && check_lda(p))) return TSR_INVALID_ARGUMENT;
    if (p->n == 0) return TSR_SUCCESS;
    arguments packed = {
        .call = c, .form = PACKED, .structure = TRIANGULAR, .uplo = p->uplo, .n = p->n, .a = p->ap};
    footprint a = footprint_of_a(p), ap = footprint_of_a(&packed);
    ap.name = "ap";
    footprint output = p->packs ? ap : a;
    if (!(check_operand(c, output) && check_input(c, p->packs ? a : ap, true, output)))
        return TSR_INVALID_ARGUMENT;
    p->lda = tame_stride(a);
    triangle_copy copy = {p->n, view_of_a(p, true), view_of_a(&packed, true), c.name};
    if (!p->packs) SWAP(copy.from, copy.to);
    return RUN(c, copy_triangle, &copy);
}

// clang-format off
#define TPTTR(_) UPLO(_, uplo) INT(_, n) IN(_, ap) MATRIX(_, OUT, a)
#define TRTTP(_) UPLO(_, uplo) INT(_, n) MATRIX(_, IN, a) OUT(_, ap)
// clang-format on

NATIVE_ENTRANCE(tpttr, TPTTR, convert, .structure = TRIANGULAR)
NATIVE_ENTRANCE(trttp, TRTTP, convert, .structure = TRIANGULAR, .packs = true)
