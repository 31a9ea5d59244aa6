/* OpenBLAS's geadd, C = alpha A + beta C, with the arguments that it has in Debian's libblas.so.3.
 * OpenBLAS 0.3.34 has two more, so libtessera must not take the name from a library behind it. */
#include "api/signature.h"

typedef struct {
    call call;

    int64_t m, n, lda, ldc;
    const scalar *alpha, *beta, *a;
    scalar *c;
    struct {
        int m, n, lda, ldc, alpha, beta, a, c;
    } at;
} geadd_arguments;

INLINE tsr_status geadd(geadd_arguments *p) {
    if (by_rows(p->call)) TRADE(p, m, n);
    if (!(check_order(p->call) && CHECK_SIZE(p, m) && CHECK_SIZE(p, n) &&
          CHECK_LEADING(p, lda, "m", p->m) && CHECK_LEADING(p, ldc, "m", p->m)))
        return TSR_INVALID_ARGUMENT;
    if (p->m == 0 || p->n == 0 || (*p->alpha == 0 && *p->beta == 1)) return TSR_SUCCESS;
    matrix_sum sum = {.m = p->m,
                      .n = p->n,
                      .a = general_view(p->a, p->lda, TSR_NO_TRANS),
                      .b = general_view(p->c, p->ldc, TSR_NO_TRANS),
                      .c = p->c,
                      .ldc = p->ldc,
                      .alpha = p->alpha,
                      .beta = p->beta,
                      .routine = p->call.name};
    return RUN(p->call, add_matrices, &sum);
}

#define FAMILY_ARGUMENTS geadd_arguments

// clang-format off
#define GEADD(_) INT(_, m) INT(_, n) FACTOR(_, alpha) IN(_, a) INT(_, lda) \
                 FACTOR(_, beta) OUT(_, c) INT(_, ldc)
// clang-format on

STANDARD_ENTRANCES(geadd, GEADD, geadd)
