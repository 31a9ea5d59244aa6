/* OpenBLAS's geadd, C = alpha A + beta C, with the arguments that it has in Debian's libblas.so.3.
 * OpenBLAS 0.3.34 has two more, so libtessera must not take the name from a library behind it. */
#include "api/signature.h"

INLINE tsr_status geadd(arguments *p) {
    if (by_rows(p->call)) TRADE(p, m, n);
    if (!(check_flags(p) && check_sizes(p) && CHECK_LEADING(p, lda, "m", p->m) &&
          CHECK_LEADING(p, ldc, "m", p->m)))
        return TSR_INVALID_ARGUMENT;
    if (p->m == 0 || p->n == 0 || (alpha_is_zero(p) && beta_is(p, 1))) return TSR_SUCCESS;
    matrix a = general_view(p->a, p->lda, TSR_NO_TRANS);
    matrix old = general_view(p->c, p->ldc, TSR_NO_TRANS);
    matrix_sum sum = {p->m, p->n, a, old, (scalar *)p->c, p->ldc, p->alpha, p->beta, p->call.name};
    return RUN(p->call, add_matrices, &sum);
}

// clang-format off
#define GEADD(_) INT(_, m) INT(_, n) FACTOR(_, alpha) MATRIX(_, IN, a) FACTOR(_, beta) \
                 MATRIX(_, OUT, c)
// clang-format on

STANDARD_ENTRANCES(geadd, GEADD, geadd, .structure = GENERAL)
