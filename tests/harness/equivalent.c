#include "equivalent.h"

#include "random.h"

bool has_other_order(const struct test_case *c) {
    struct test_case by_rows = *c;
    by_rows.entrance = CBLAS_ROWS;
    if (!case_exists(&by_rows) || has_conj_no_trans(c)) return false;
    if (traits_of(c)->level3 || !is_complex(c->type)) return true;
    return !is_hermitian(c) && c->trans != TSR_CONJ_TRANS;
}

static void swap(int64_t *a, int64_t *b) {
    const int64_t was_a = *a;
    *a = *b;
    *b = was_a;
}

static void swap_factors(struct call *call) {
    void *a = call->operand[ROLE_A];
    call->operand[ROLE_A] = call->operand[ROLE_X];
    call->operand[ROLE_X] = a;
    swap(&call->stride[ROLE_A], &call->stride[ROLE_X]);
    swap(&call->trans, &call->trans_b);
}

static tsr_status run_in_other_order(const struct call *given) {
    const struct test_case kind = {.routine = given->routine, .type = given->type};
    struct call call = *given;
    call.order = !given->order;
    call.entrance = call.order ? CBLAS_ROWS : CBLAS_COLUMNS;
    call.uplo = !call.uplo;
    call.side = !call.side;
    if (takes(&kind, 'm')) swap(&call.m, &call.n);
    swap(&call.kl, &call.ku);
    const int64_t transpose = is_hermitian(&kind) ? TSR_CONJ_TRANS : TSR_TRANS;
    if (takes(&kind, 'T') || traits_of(&kind)->operation == OUTER)
        swap_factors(&call);
    else if (!takes(&kind, 's'))
        call.trans = call.trans == TSR_NO_TRANS ? transpose : TSR_NO_TRANS;

    double alpha[2];
    if (call.routine == HER2K) {
        value_store(call.type, conjugate(value_load(call.type, call.alpha)), false, alpha);
        call.alpha = alpha;
    }
    return call_library(&call);
}

struct target other_order_target(void) {
    struct target target = host_target;
    target.run = run_in_other_order;
    return target;
}

/* Moves an operand on by so many of its rows or columns. */
static void skip(struct call *call, enum role role, bool columns, int64_t count) {
    const int64_t step = columns != call->order ? call->stride[role] : 1;
    if (call->operand[role])
        call->operand[role] =
            (char *)call->operand[role] + count * step * element_bytes(call->type);
}

/* Up to 9 at each end: the widths that may have paths of their own. */
static void cut(int64_t size, uint64_t *random, int64_t cuts[4]) {
    cuts[0] = 0;
    cuts[1] = smaller(random_between(random, 1, 2), size);
    cuts[2] = larger(size - random_between(random, 1, 9), cuts[1]);
    cuts[3] = size;
}

static tsr_status run_in_pieces(const struct call *whole) {
    uint64_t random = hash_pair(hash_pair(whole->m, whole->n), whole->k);
    int64_t rows[4], columns[4];
    cut(whole->m, &random, rows);
    cut(whole->n, &random, columns);
    tsr_status status = TSR_SUCCESS;
    for (int piece = 0; piece < 9 && status == TSR_SUCCESS; piece++) {
        const int64_t *i = rows + piece % 3, *j = columns + piece / 3;
        struct call call = *whole;
        call.m = i[1] - i[0];
        call.n = j[1] - j[0];
        skip(&call, ROLE_A, transposes(call.trans), *i);
        skip(&call, ROLE_X, !transposes(call.trans_b), *j);
        skip(&call, ROLE_OUT, false, *i);
        skip(&call, ROLE_OUT, true, *j);
        status = call_library(&call);
    }
    return status;
}

struct target piecewise_target(void) {
    struct target target = host_target;
    target.run = run_in_pieces;
    return target;
}
