/* C = alpha op(A) + beta op(B), and C = diag(x) A or A diag(x). */
#include "api/signature.h"

INLINE footprint footprint_of_c(const arguments *p) {
    return matrix_footprint("c", p->c, p->m, p->n, p->ldc);
}

/* An input that is read must be C itself or lie apart from it. */
INLINE bool check_term(const arguments *p, const char *name, matrix *x, bool is_read) {
    footprint input = op_footprint(name, x->base, x->transposed, p->m, p->n, x->step);
    bool is_c = x->base == p->c && x->step == p->ldc && !x->transposed;
    x->step = tame_stride(input);
    return !is_read || check_input(p->call, input, !is_c, footprint_of_c(p));
}

INLINE tsr_status geam(const arguments *p) {
    call c = p->call;
    matrix a = general_view(p->a, p->lda, p->transa), b = general_view(p->b, p->ldb, p->transb);
    if (!(check_flags(p) && check_sizes(p) &&
          CHECK_LEADING(p, lda, a.transposed ? "n" : "m", a.transposed ? p->n : p->m) &&
          CHECK_LEADING(p, ldb, b.transposed ? "n" : "m", b.transposed ? p->n : p->m) &&
          CHECK_LEADING(p, ldc, "m", p->m)))
        return TSR_INVALID_ARGUMENT;
    if (p->m == 0 || p->n == 0) return TSR_SUCCESS;
    footprint output = footprint_of_c(p);
    if (!(check_factors(p) && check_operand(c, output) &&
          check_term(p, "a", &a, !alpha_is_zero(p)) && check_term(p, "b", &b, !beta_is(p, 0))))
        return TSR_INVALID_ARGUMENT;
    matrix_sum sum = {p->m,     p->n,    a,     b, (scalar *)p->c, tame_stride(output),
                      p->alpha, p->beta, c.name};
    return RUN(c, add_matrices, &sum);
}

INLINE tsr_status dgmm(const arguments *p) {
    call c = p->call;
    if (!(check_flags(p) && check_sizes(p) && CHECK_LEADING(p, lda, "m", p->m) &&
          CHECK_LEADING(p, ldc, "m", p->m)))
        return TSR_INVALID_ARGUMENT;
    if (p->m == 0 || p->n == 0) return TSR_SUCCESS;
    bool from_right = p->side == TSR_RIGHT;
    int64_t length = p->incx == 0 ? 1 : from_right ? p->n : p->m;
    matrix a = general_view(p->a, p->lda, TSR_NO_TRANS);
    footprint output = footprint_of_c(p);
    if (!(check_operand(c, output) && check_term(p, "a", &a, true) &&
          check_input(c, vector_footprint("x", p->x, length, p->incx), true, output)))
        return TSR_INVALID_ARGUMENT;
    in_vector x = reading(p->x, length, length > 1 ? p->incx : 0);
    diagonal_product product = {p->m,  p->n, a, x, from_right, (scalar *)p->c, tame_stride(output),
                                c.name};
    return RUN(c, multiply_diagonal, &product);
}

// clang-format off
#define GEAM(_) TRANS(_, transa) TRANS(_, transb) INT(_, m) INT(_, n) \
                FACTOR(_, alpha) MATRIX(_, IN, a) FACTOR(_, beta) MATRIX(_, IN, b) MATRIX(_, OUT, c)
#define DGMM(_) SIDE(_, side) INT(_, m) INT(_, n) MATRIX(_, IN, a) VECTOR(_, IN, x) \
                MATRIX(_, OUT, c)
// clang-format on

NATIVE_ENTRANCE(geam, GEAM, geam, .structure = GENERAL)
NATIVE_ENTRANCE(dgmm, DGMM, dgmm, .structure = GENERAL)
