/* C = alpha op(A) B or alpha B op(A), with A triangular, and the solves with its inverse. C is B
 * itself unless the routine has one of its own. */
#include "api/batch.h"
#include "api/signature.h"

typedef struct {
    call call;

    bool solves, has_c;
    batch_form batch;

    unsigned side, uplo, trans, diag;
    int64_t m, n, lda, ldb, ldc;
    int64_t count, stride_a, stride_b;
    const scalar *alpha;
    const void *a, *b, *c; /* scalars, or a batch's lists */
    struct {
        int side, uplo, trans, diag, m, n, lda, ldb, ldc, count, stride_a, stride_b, alpha, a, b, c;
    } at;
} trmm_arguments;

INLINE int64_t order_of_a(const trmm_arguments *p) {
    return is_on_left(p->call, p->side) ? p->m : p->n;
}

INLINE bool check_trmm(const trmm_arguments *p) {
    return check_order(p->call) && CHECK_FLAG(p, tsr_side, side) && CHECK_FLAG(p, tsr_uplo, uplo) &&
           CHECK_FLAG(p, tsr_op, trans) && CHECK_FLAG(p, tsr_diag, diag) && CHECK_SIZE(p, m) &&
           CHECK_SIZE(p, n) && CHECK_SIZE(p, count) &&
           CHECK_LEADING(p, lda, is_on_left(p->call, p->side) ? "m" : "n", order_of_a(p)) &&
           CHECK_LEADING(p, ldb, "m", p->m) && CHECK_LEADING(p, ldc, "m", p->m);
}

typedef struct {
    footprint a, b, c;
} trmm_footprints;

INLINE bool reads_b(const trmm_arguments *p) { return !known_to_be(p->call.handle, p->alpha, 0); }

/* A unit triangle of order 1 holds nothing. */
INLINE bool holds_nothing(const trmm_arguments *p) {
    return p->diag == TSR_UNIT && order_of_a(p) == 1;
}

INLINE bool reads_a(const trmm_arguments *p) { return reads_b(p) && !holds_nothing(p); }

/* Even a routine that has a C may be given B for it. */
INLINE bool check_operands(const trmm_arguments *p, const trmm_footprints *f) {
    call c = p->call;
    bool c_is_b = p->c == p->b && p->ldc == p->ldb;
    return check_operand(c, f->c) && (!reads_a(p) || check_input(c, f->a, p->has_c, f->c)) &&
           (!reads_b(p) || c_is_b || check_input(c, f->b, true, f->c));
}

/* The batches are solves in place. */
INLINE tsr_status run_batch(const trmm_arguments *p, const trmm_footprints *f,
                            triangular_matmul *system) {
    batch_operand a = BATCH_OPERAND(p, a, f->a, input_if(reads_a(p)));
    batch_operand b = BATCH_OPERAND(p, b, f->b, OUTPUT);
    if (!check_members(p->call, p->count, OPERANDS(&a, &b))) return TSR_INVALID_ARGUMENT;
    solve_members members = {.count = p->count,
                             .a = spread_of(&a, p->count, system->a.base),
                             .b = spread_of(&b, p->count, system->b)};
    if (p->batch == LISTED_BATCH) {
        system->a.base = NULL;
        system->b = NULL;
        system->c = NULL;
    }
    return RUN(p->call, solve_batch, system, &members);
}

INLINE tsr_status trmm(trmm_arguments *p) {
    call c = p->call;
    if (!p->has_c) {
        p->c = p->b;
        p->ldc = p->ldb;
    }
    if (by_rows(c)) SWAP(p->m, p->n);
    if (!check_trmm(p)) return TSR_INVALID_ARGUMENT;
    if (p->m == 0 || p->n == 0 || is_empty_batch(p->batch, p->count)) return TSR_SUCCESS;
    if (!has_pointer(c, "alpha", p->alpha)) return TSR_INVALID_ARGUMENT;
    p->alpha = factor_for_inputs(c.handle, p->alpha, (p->a || holds_nothing(p)) && p->b);

    trmm_footprints f = {.a = matrix_footprint("a", p->a, order_of_a(p), order_of_a(p), p->lda),
                         .b = matrix_footprint("b", p->b, p->m, p->n, p->ldb),
                         .c = matrix_footprint(p->has_c ? "c" : "b", p->c, p->m, p->n, p->ldc)};
    if (is_native(c)) {
        if (!check_operands(p, &f)) return TSR_INVALID_ARGUMENT;
        p->lda = tame_stride(f.a);
        p->ldb = tame_stride(f.b);
        p->ldc = tame_stride(f.c);
    }

    matrix triangle = general_view(p->a, p->lda, p->trans);
    triangle.structure = TRIANGULAR;
    triangle.lower = stores_lower(c, p->uplo);
    triangle.unit = p->diag == TSR_UNIT;
    triangular_matmul product = {.m = p->m,
                                 .n = p->n,
                                 .a = triangle,
                                 .from_right = !is_on_left(c, p->side),
                                 .b = p->b,
                                 .c = (scalar *)p->c,
                                 .ldb = p->ldb,
                                 .ldc = p->ldc,
                                 .alpha = p->alpha,
                                 .routine = c.name};
    if (p->batch != NO_BATCH) return run_batch(p, &f, &product);
    if (p->solves) return RUN(c, solve_matrix, &product);
    return RUN(c, multiply_triangular, &product);
}

#define FAMILY_ARGUMENTS trmm_arguments

// clang-format off
#define HEAD(_)        SIDE(_, side) UPLO(_, uplo) TRANS(_, trans) DIAG(_, diag) \
                       INT(_, m) INT(_, n) FACTOR(_, alpha)
#define TRMM(_)        HEAD(_) IN(_, a) INT(_, lda) OUT(_, b) INT(_, ldb)
#define TRMM_INTO(_)   HEAD(_) IN(_, a) INT(_, lda) IN(_, b) INT(_, ldb) OUT(_, c) INT(_, ldc)
#define TRSM_LISTED(_) HEAD(_) INS(_, a) INT(_, lda) OUTS(_, b) INT(_, ldb) INT(_, count)
// clang-format on

NATIVE_ENTRANCE(trmm, TRMM_INTO, trmm, .has_c = true)
STANDARD_ENTRANCES(trmm, TRMM, trmm, .has_c = false)
ENTRANCES(trsm, TRMM, trmm, .solves = true)
NATIVE_ENTRANCE(trsm_batched, TRSM_LISTED, trmm, .solves = true, .batch = LISTED_BATCH)
