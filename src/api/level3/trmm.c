/* C = alpha op(A) B or alpha B op(A), with A triangular, and the solves with its inverse. */
#include "api/batch.h"
#include "api/signature.h"

INLINE tsr_status trmm(arguments *p) {
    call c = p->call;
    bool left = is_on_left(p);
    if (!p->at.c) {
        p->c = p->b;
        p->ldc = p->ldb;
    }
    if (by_rows(c)) SWAP(p->m, p->n);
    int64_t order = left ? p->m : p->n;
    if (!(check_flags(p) && check_sizes(p) && CHECK_LEADING(p, lda, left ? "m" : "n", order) &&
          CHECK_LEADING(p, ldb, "m", p->m) && CHECK_LEADING(p, ldc, "m", p->m)))
        return TSR_INVALID_ARGUMENT;
    if (p->m == 0 || p->n == 0 || is_empty_batch(p)) return TSR_SUCCESS;
    if (!check_factors(p)) return TSR_INVALID_ARGUMENT;

    bool unit = p->diag == TSR_UNIT;
    footprint output = matrix_footprint(p->at.c ? "c" : "b", p->c, p->m, p->n, p->ldc);
    footprint a = matrix_footprint("a", p->a, order, order, p->lda);
    if (is_native(p)) {
        bool into = p->c != p->b || p->ldc != p->ldb;
        footprint b = matrix_footprint("b", p->b, p->m, p->n, p->ldb);
        if (!(check_operand(c, output) &&
              (alpha_is_zero(p) || (((unit && order == 1) || check_input(c, a, p->at.c, output)) &&
                                    (!into || check_input(c, b, into, output))))))
            return TSR_INVALID_ARGUMENT;
        p->lda = tame_stride(a);
        p->ldb = tame_stride(b);
        p->ldc = tame_stride(output);
    }

    matrix triangle = general_view(p->a, p->lda, p->trans);
    triangle.structure = TRIANGULAR;
    triangle.lower = stores_lower(c, p->uplo);
    triangle.unit = unit;
    triangular_matmul product = {p->m,           p->n,   triangle, !left,    p->b,
                                 (scalar *)p->c, p->ldb, p->ldc,   p->alpha, c.name};
    if (is_batch(p)) {
        bool reads_a = !alpha_is_zero(p) && !(unit && order == 1);
        batch_operand all[] = {BATCH_OPERAND(p, a, a, input_if(reads_a)),
                               BATCH_OPERAND(p, b, output, OUTPUT)};
        if (!check_members(c, p->count, all, 2)) return TSR_INVALID_ARGUMENT;
        solve_members members = {p->count, spread_of(&all[0], p->count, p->a),
                                 spread_of(&all[1], p->count, p->b)};
        product.a.base = product.b = product.c = NULL;
        return RUN(c, solve_batch, &product, &members);
    }
    return p->solves ? RUN(c, solve_matrix, &product) : RUN(c, multiply_triangular, &product);
}

// clang-format off
#define ALPHA_A(_) SIDE(_, side) TRIANGLE(_) INT(_, m) INT(_, n) FACTOR(_, alpha) MATRIX(_, IN, a)
#define TRMM(_)      ALPHA_A(_) MATRIX(_, OUT, b)
#define TRMM_INTO(_) ALPHA_A(_) MATRIX(_, IN, b) MATRIX(_, OUT, c)
#define TRSM_LISTED(_) SIDE(_, side) TRIANGLE(_) INT(_, m) INT(_, n) FACTOR(_, alpha) \
                       MATRIX(_, INS, a) MATRIX(_, OUTS, b) INT(_, count)
// clang-format on

NATIVE_ENTRANCE(trmm, TRMM_INTO, trmm, .solves = false)
STANDARD_ENTRANCES(trmm, TRMM, trmm, .solves = false)
ENTRANCES(trsm, TRMM, trmm, .solves = true)
NATIVE_ENTRANCE(trsm_batched, TRSM_LISTED, trmm, .solves = true, .listed = true)
