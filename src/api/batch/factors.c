/* Batches of LAPACK's factorisations and solves, which are native only. All seven are one family:
 * each has a matrix A, and some of B, pivots and tau. getri's C goes by the name of B here. */
#include "api/batch.h"
#include "api/signature.h"

typedef struct {
    call call;

    factor_method method;
    batch_form batch;

    unsigned uplo, trans;
    int64_t m, n, nrhs, lda, ldb, ldc;
    int64_t count, stride_a, stride_b, stride_c, stride_tau, stride_ipiv;
    const void *a, *b, *c, *tau; /* scalars, or lists */
    const int32_t *ipiv, *info;
    struct {
        int uplo, trans, m, n, nrhs, lda, ldb, ldc, count;
        int stride_a, stride_b, stride_c, stride_tau, stride_ipiv, a, b, c, tau, ipiv, info;
    } at;
} factor_arguments;

static bool is_square(factor_method method) {
    return method != GETRF && method != GEQRF && method != GELS;
}

static bool only_reads_a(factor_method method) {
    return method == GETRS || method == GETRI || method == POTRS;
}

static bool check_trans(const factor_arguments *p) {
    if (!CHECK_FLAG(p, tsr_op, trans)) return false;
    return !(IS_COMPLEX && p->method == GELS && p->trans == TSR_TRANS) ||
           REFUSE(p->call, p->at.trans,
                  "trans is TSR_TRANS, must be TSR_NO_TRANS or TSR_CONJ_TRANS");
}

static bool check_rows_of_b(const factor_arguments *p) {
    switch (p->method) {
    case GETRS:
    case POTRS: return CHECK_LEADING(p, ldb, "n", p->n);
    case GETRI: return CHECK_LEADING(p, ldc, "n", p->n);
    case GELS: return CHECK_LEADING(p, ldb, "max(m, n)", max(p->m, p->n));
    default: return true;
    }
}

/* An info needs no such check, because a matrix with 2^31 on its diagonal has too many bytes. */
static bool check_pivots_fit(const factor_arguments *p) {
    return p->method != GETRF || !p->ipiv || p->m <= INT32_MAX ||
           REFUSE(p->call, p->at.m, "m is %" PRId64 ", must fit in a pivot's 32 bits", p->m);
}

static bool check_flags_and_sizes(const factor_arguments *p) {
    bool square = is_square(p->method);
    return CHECK_FLAG(p, tsr_uplo, uplo) && check_trans(p) && (square || CHECK_SIZE(p, m)) &&
           CHECK_SIZE(p, n) && CHECK_SIZE(p, nrhs) && CHECK_SIZE(p, count) &&
           CHECK_LEADING(p, lda, square ? "n" : "m", p->m) && check_rows_of_b(p) &&
           check_pivots_fit(p);
}

/* ---- The operands ---- */

typedef struct {
    batch_operand a, b, tau, pivots, info;
} factor_operands;

static batch_operand unless_empty(batch_operand o) {
    if (o.first.run == 0 || o.first.runs == 0) o.use = NOT_READ;
    return o;
}

/* `length` integers for each member. A caller who passes null does without them. */
static batch_operand integers(const char *name, const int32_t *first, int64_t length,
                              int64_t stride, operand_use use) {
    return unless_empty((batch_operand){.first = matrix_footprint(name, first, length, 1, length),
                                        .element_bytes = sizeof *first,
                                        .use = first ? use : NOT_READ,
                                        .stride = stride});
}

static factor_operands operands_of_call(const factor_arguments *p) {
    int64_t steps = min(p->m, p->n);
    footprint a = matrix_footprint("a", p->a, p->m, p->n, p->lda);
    footprint b = matrix_footprint("b", p->b, max(p->m, p->n), p->nrhs, p->ldb);
    footprint c = matrix_footprint("c", p->c, p->n, p->n, p->ldc);
    footprint tau = matrix_footprint("tau", p->tau, steps, p->method == GEQRF ? 1 : 0, steps);
    int64_t stride_ipiv = p->batch == LISTED_BATCH ? steps : p->stride_ipiv;
    return (factor_operands){
        .a = unless_empty(BATCH_OPERAND(p, a, a, only_reads_a(p->method) ? INPUT : OUTPUT)),
        .b = unless_empty(p->method == GETRI ? BATCH_OPERAND(p, c, c, OUTPUT)
                                             : BATCH_OPERAND(p, b, b, OUTPUT)),
        .tau = unless_empty(BATCH_OPERAND(p, tau, tau, OUTPUT)),
        .pivots =
            integers("ipiv", p->ipiv, steps, stride_ipiv, p->method == GETRF ? OUTPUT : INPUT),
        .info = integers("info", p->info, 1, 1, OUTPUT)};
}

static bool check_if_used(call c, const batch_operand *o) {
    return o->use == NOT_READ || check_operand(c, o->first);
}

/* Someone who knows LAPACK's getri may well try to invert in place. */
static bool check_b_apart(call c, const batch_operand *a, const batch_operand *b) {
    if (a->use == NOT_READ || b->use == NOT_READ) return true;
    if (!a->listed) return check_apart(c, b->first, a->first);
    return b->first.start != a->first.start ||
           REFUSE(c, b->position, "%s is the same list as a, must share no memory with an input",
                  b->first.name);
}

static bool check_operands(call c, int64_t count, const factor_operands *o) {
    return check_if_used(c, &o->a) && check_if_used(c, &o->b) && check_if_used(c, &o->tau) &&
           check_b_apart(c, &o->a, &o->b) &&
           check_members(c, count, OPERANDS(&o->a, &o->pivots, &o->b, &o->tau, &o->info));
}

/* The view's pointer to an operand. */
static void *viewed(const batch_operand *o) {
    return o->use == NOT_READ || o->listed ? NULL : (void *)o->first.start;
}

static spread spread_from_start(const batch_operand *o, int64_t count) {
    return spread_of(o, count, o->first.start);
}

static tsr_status factor(factor_arguments *p) {
    call c = p->call;
    if (is_square(p->method)) p->m = p->n;
    if (!check_flags_and_sizes(p)) return TSR_INVALID_ARGUMENT;
    if (p->count == 0) return TSR_SUCCESS;

    /* Without elements to find, only the infos are left. Even gels then leaves A alone. */
    bool has_sides = p->method == GETRS || p->method == POTRS || p->method == GELS;
    if (has_sides ? p->nrhs == 0 || max(p->m, p->n) == 0 : min(p->m, p->n) == 0) {
        if (!p->info) return TSR_SUCCESS;
        p->m = p->n = p->nrhs = 0;
    }

    factor_operands o = operands_of_call(p);
    if (!check_operands(c, p->count, &o)) return TSR_INVALID_ARGUMENT;
    factor_problem problem = {.method = p->method,
                              .m = p->m,
                              .n = p->n,
                              .sides = o.b.first.runs,
                              .lower = p->uplo == TSR_LOWER,
                              .transposed = transposes(p->trans),
                              .conjugated = conjugates(p->trans),
                              .a = viewed(&o.a),
                              .b = viewed(&o.b),
                              .tau = viewed(&o.tau),
                              .lda = o.a.use == NOT_READ ? 0 : tame_stride(o.a.first),
                              .ldb = tame_stride(o.b.first),
                              .pivots = viewed(&o.pivots),
                              .info = viewed(&o.info),
                              .routine = c.name};
    factor_members members = {.count = p->count,
                              .a = spread_from_start(&o.a, p->count),
                              .b = spread_from_start(&o.b, p->count),
                              .tau = spread_from_start(&o.tau, p->count),
                              .pivots = spread_from_start(&o.pivots, p->count)};
    return RUN(c, factor_batch, &problem, &members);
}

#define FAMILY_ARGUMENTS factor_arguments

// clang-format off
#define PIVOTS_IN(_)  _(POINTER, const int32_t *, ipiv)
#define PIVOTS_OUT(_) _(POINTER, int32_t *, ipiv)
#define TAIL(_)       _(POINTER, int32_t *, info) INT(_, count)

#define GETRF_LISTED(_)  INT(_, m) INT(_, n) OUTS(_, a) INT(_, lda) PIVOTS_OUT(_) TAIL(_)
#define GETRS_LISTED(_)  TRANS(_, trans) INT(_, n) INT(_, nrhs) INS(_, a) INT(_, lda) PIVOTS_IN(_) \
                         OUTS(_, b) INT(_, ldb) TAIL(_)
#define GETRI_LISTED(_)  INT(_, n) INS(_, a) INT(_, lda) PIVOTS_IN(_) OUTS(_, c) INT(_, ldc) TAIL(_)
#define POTRF_LISTED(_)  UPLO(_, uplo) INT(_, n) OUTS(_, a) INT(_, lda) TAIL(_)
#define POTRS_LISTED(_)  UPLO(_, uplo) INT(_, n) INT(_, nrhs) INS(_, a) INT(_, lda) \
                         OUTS(_, b) INT(_, ldb) TAIL(_)
#define GEQRF_LISTED(_)  INT(_, m) INT(_, n) OUTS(_, a) INT(_, lda) OUTS(_, tau) TAIL(_)
#define GELS_LISTED(_)   TRANS(_, trans) INT(_, m) INT(_, n) INT(_, nrhs) OUTS(_, a) INT(_, lda) \
                         OUTS(_, b) INT(_, ldb) TAIL(_)

#define STRIDED_IN(_, x)  IN(_, x) INT(_, ld##x) INT(_, stride_##x)
#define STRIDED_OUT(_, x) OUT(_, x) INT(_, ld##x) INT(_, stride_##x)

#define GETRF_STRIDED(_) INT(_, m) INT(_, n) STRIDED_OUT(_, a) PIVOTS_OUT(_) INT(_, stride_ipiv) \
                         TAIL(_)
#define GETRS_STRIDED(_) TRANS(_, trans) INT(_, n) INT(_, nrhs) STRIDED_IN(_, a) \
                         PIVOTS_IN(_) INT(_, stride_ipiv) STRIDED_OUT(_, b) TAIL(_)
#define GETRI_STRIDED(_) INT(_, n) STRIDED_IN(_, a) PIVOTS_IN(_) INT(_, stride_ipiv) \
                         STRIDED_OUT(_, c) TAIL(_)
#define POTRF_STRIDED(_) UPLO(_, uplo) INT(_, n) STRIDED_OUT(_, a) TAIL(_)
#define POTRS_STRIDED(_) UPLO(_, uplo) INT(_, n) INT(_, nrhs) STRIDED_IN(_, a) STRIDED_OUT(_, b) \
                         TAIL(_)
#define GEQRF_STRIDED(_) INT(_, m) INT(_, n) STRIDED_OUT(_, a) OUT(_, tau) INT(_, stride_tau) TAIL(_)
#define GELS_STRIDED(_)  TRANS(_, trans) INT(_, m) INT(_, n) INT(_, nrhs) STRIDED_OUT(_, a) \
                         STRIDED_OUT(_, b) TAIL(_)

#define BATCHES(name, METHOD) \
    NATIVE_ENTRANCE(name##_batched, METHOD##_LISTED, factor, \
                    .method = (METHOD), .batch = LISTED_BATCH) \
    NATIVE_ENTRANCE(name##_strided_batched, METHOD##_STRIDED, factor, \
                    .method = (METHOD), .batch = STRIDED_BATCH)

BATCHES(getrf, GETRF)
BATCHES(getrs, GETRS)
BATCHES(getri, GETRI)
BATCHES(potrf, POTRF)
BATCHES(potrs, POTRS)
BATCHES(geqrf, GEQRF)
BATCHES(gels, GELS)
// clang-format on
