/* The native routines that work element by element: geam is C = alpha op(A) + beta op(B), and dgmm
 * is C = diag(x) A or A diag(x). */
#include "api/signature.h"

typedef struct {
    call call;

    unsigned side, transa, transb;
    int64_t m, n, lda, ldb, ldc, incx;
    const scalar *alpha, *beta, *a, *b, *x;
    scalar *c;
    struct {
        int side, transa, transb, m, n, lda, ldb, ldc, incx, alpha, beta, a, b, x, c;
    } at;
} geam_arguments;

INLINE footprint footprint_of_c(const geam_arguments *p) {
    return matrix_footprint("c", p->c, p->m, p->n, p->ldc);
}

/* Checks an input, and tames its step. If it is read, it must be C itself or lie apart from it. */
INLINE bool take_input(const geam_arguments *p, const char *name, matrix *x, bool is_read) {
    footprint input = op_footprint(name, x->base, x->transposed, p->m, p->n, x->step);
    bool is_c = x->base == p->c && x->step == p->ldc && !x->transposed;
    x->step = tame_stride(input);
    return !is_read || check_input(p->call, input, !is_c, footprint_of_c(p));
}

INLINE tsr_status geam(const geam_arguments *p) {
    call c = p->call;
    matrix a = general_view(p->a, p->lda, p->transa);
    matrix b = general_view(p->b, p->ldb, p->transb);
    if (!(CHECK_FLAG(p, tsr_op, transa) && CHECK_FLAG(p, tsr_op, transb) && CHECK_SIZE(p, m) &&
          CHECK_SIZE(p, n) &&
          CHECK_LEADING(p, lda, a.transposed ? "n" : "m", a.transposed ? p->n : p->m) &&
          CHECK_LEADING(p, ldb, b.transposed ? "n" : "m", b.transposed ? p->n : p->m) &&
          CHECK_LEADING(p, ldc, "m", p->m)))
        return TSR_INVALID_ARGUMENT;
    if (p->m == 0 || p->n == 0) return TSR_SUCCESS;

    if (!has_factors(c, p->alpha, p->beta)) return TSR_INVALID_ARGUMENT;
    const scalar *alpha = factor_for_inputs(c.handle, p->alpha, p->a);
    const scalar *beta = factor_for_inputs(c.handle, p->beta, p->b);
    footprint output = footprint_of_c(p);
    if (!(check_operand(c, output) && take_input(p, "a", &a, !known_to_be(c.handle, alpha, 0)) &&
          take_input(p, "b", &b, !known_to_be(c.handle, beta, 0))))
        return TSR_INVALID_ARGUMENT;
    matrix_sum sum = {.m = p->m,
                      .n = p->n,
                      .a = a,
                      .b = b,
                      .c = p->c,
                      .ldc = tame_stride(output),
                      .alpha = alpha,
                      .beta = beta,
                      .routine = c.name};
    return RUN(c, add_matrices, &sum);
}

/* An increment of 0 is no error here: every row or column then has the same factor. */
INLINE tsr_status dgmm(const geam_arguments *p) {
    call c = p->call;
    if (!(CHECK_FLAG(p, tsr_side, side) && CHECK_SIZE(p, m) && CHECK_SIZE(p, n) &&
          CHECK_LEADING(p, lda, "m", p->m) && CHECK_LEADING(p, ldc, "m", p->m)))
        return TSR_INVALID_ARGUMENT;
    if (p->m == 0 || p->n == 0) return TSR_SUCCESS;

    bool from_right = p->side == TSR_RIGHT;
    int64_t order = from_right ? p->n : p->m;
    int64_t x_length = p->incx == 0 ? 1 : order;
    matrix a = general_view(p->a, p->lda, TSR_NO_TRANS);
    footprint output = footprint_of_c(p);
    if (!(check_operand(c, output) && take_input(p, "a", &a, true) &&
          check_input(c, vector_footprint("x", p->x, x_length, p->incx), true, output)))
        return TSR_INVALID_ARGUMENT;
    diagonal_product product = {.m = p->m,
                                .n = p->n,
                                .a = a,
                                .x = reading(p->x, x_length, x_length > 1 ? p->incx : 0),
                                .from_right = from_right,
                                .c = p->c,
                                .ldc = tame_stride(output),
                                .routine = c.name};
    return RUN(c, multiply_diagonal, &product);
}

#define FAMILY_ARGUMENTS geam_arguments

// clang-format off
#define GEAM(_) TRANS(_, transa) TRANS(_, transb) INT(_, m) INT(_, n) \
                FACTOR(_, alpha) IN(_, a) INT(_, lda) FACTOR(_, beta) IN(_, b) INT(_, ldb) \
                OUT(_, c) INT(_, ldc)
#define DGMM(_) SIDE(_, side) INT(_, m) INT(_, n) IN(_, a) INT(_, lda) IN(_, x) INT(_, incx) \
                OUT(_, c) INT(_, ldc)
// clang-format on

NATIVE_ENTRANCE(geam, GEAM, geam)
NATIVE_ENTRANCE(dgmm, DGMM, dgmm)
