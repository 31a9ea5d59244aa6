/* The routines that make and apply reflectors. Each is judged in the form that geqrf has. */
#include "harness/must.h"
#include "judge.h"

#include <inttypes.h>

/* An operand as it would be if the reflectors went forward. */
static struct ref_matrix forward(const struct lapack_trial *t, struct ref_matrix m) {
    return t->c.direct == TSR_BACKWARD ? ref_reversed(m) : m;
}

/* A as it would be if they also lay in its columns. */
static struct ref_matrix by_columns(const struct lapack_trial *t, enum when when) {
    const struct ref_matrix a = matrix_in(t, SLOT_A, when);
    return forward(t, is_rowwise(&t->c) ? ref_op(TSR_CONJ_TRANS, a) : a);
}

static struct ref_matrix taus_of(const struct lapack_trial *t) {
    return forward(t, matrix_in(t, SLOT_TAU, ON_RETURN));
}

static long double square_of(struct ref_value v) {
    return (long double)v.re * v.re + (long double)v.im * v.im;
}

static void clear_side(struct ref_column v, int64_t first, int64_t end) {
    for (int64_t i = first; i < end; i++) v.x[i] = (struct ref_sum){0};
}

/* ---- Factorisations ---- */

/* H is unitary if |tau|^2 |v|^2 = 2 re tau, which makes Q orthogonal to within the sum of these
 * errors. LAPACK's sign of beta is the one with re tau >= 1. */
static void judge_reflector(struct lapack_trial *t, const struct ref_matrix *qr,
                            struct ref_value tau, int64_t k) {
    long double tail = 0;
    for (int64_t i = k + 1; i < qr->layout.rows; i++)
        tail += square_of(ref_stored(qr, ref_position(&qr->layout, i, k)));
    const char *problem = NULL;
    if (ref_element(qr, k, k).im != 0)
        problem = "leaves a complex number on the diagonal";
    else if (tail == 0 && tau.im == 0)
        problem = tau.re == 0 ? NULL : "is needless, but its tau is not 0";
    else if (!(fabsl(square_of(tau) * (1 + tail) - 2 * tau.re) <= 4 * tolerance_of(t)))
        problem = "is not unitary";
    else if (tau.re < 1 - 2 * ref_epsilon(qr->type))
        problem = "has the wrong sign";
    if (problem) complain(t, "reflector %" PRId64 " %s", k + 1, problem);
}

static int64_t fixed_columns(const struct lapack_trial *t) {
    int64_t fixed = 0;
    for (int64_t j = 0; j < t->c.n; j++) fixed += pivots_in(t, ON_ENTRY)[j] != 0;
    return fixed;
}

void judge_order_of_columns(struct lapack_trial *t) {
    const int32_t *order = pivots_in(t, ON_RETURN);
    bool *is_taken = must_allocate(t->c.n, sizeof *is_taken);
    int64_t fixed = 0;
    for (int64_t j = 0; j < t->c.n; j++) {
        if (order[j] < 1 || order[j] > t->c.n || is_taken[order[j] - 1])
            complain(t, "jpvt is no permutation");
        else
            is_taken[order[j] - 1] = true;
        if (pivots_in(t, ON_ENTRY)[j] != 0 && order[fixed++] != j + 1)
            complain(t, "the fixed columns do not come first, in their order");
    }
    free(is_taken);
}

/* What remained of column j at step k is R(k:j, j). The norms that choose a pivot are updated, and
 * keep only half of their digits. */
static void judge_choice_of_columns(struct lapack_trial *t, const struct ref_matrix *qr) {
    const long double slack = 1 + 128 * sqrt(ref_epsilon(qr->type));
    const int64_t fixed = fixed_columns(t);
    for (int64_t j = fixed; j < t->c.n; j++) {
        long double remaining = 0;
        for (int64_t k = smaller(j, t->c.m - 1); k >= fixed; k--) {
            remaining += square_of(ref_element(qr, k, j));
            if (remaining > slack * square_of(ref_element(qr, k, k)))
                complain(t, "step %" PRId64 " passed over a longer column", k + 1);
        }
    }
}

static void judge_factorisation(struct lapack_trial *t) {
    const struct ref_matrix a = by_columns(t, ON_ENTRY), qr = by_columns(t, ON_RETURN);
    const struct ref_matrix tau = taus_of(t);
    const int64_t m = a.layout.rows, n = a.layout.columns;
    if (m == 0) {
        if (tau.layout.rows > 0 && !ref_is_zero(ref_element(&tau, 0, 0)))
            complain(t, "a reflector of order 0 has a tau");
        return;
    }
    for (int64_t k = 0; k < tau.layout.rows; k++)
        judge_reflector(t, &qr, ref_element(&tau, k, 0), k);
    draw_graded_probe(t, n);
    if (has_argument(&t->c, "jpvt")) {
        for (int64_t j = 0; j < n; j++) t->left.x[j] = t->right.x[pivots_in(t, ON_RETURN)[j] - 1];
        if (t->c.data != KIND_SUBNORMAL) judge_choice_of_columns(t, &qr);
    }
    ref_apply_qr(&qr, &tau, t->left);
    ref_apply_matrix(&a, t->right);
    require_agreement_in_norm(t, m, "Q R = A");
}

/* ---- Routines that take reflectors ---- */

static void judge_generated(struct lapack_trial *t) {
    const struct ref_matrix v = by_columns(t, ON_ENTRY), q = by_columns(t, ON_RETURN);
    const struct ref_matrix tau = taus_of(t);
    draw_probe(t, q.layout.columns);
    clear_side(t->left, q.layout.columns, q.layout.rows);
    ref_apply_q(TSR_NO_TRANS, &v, &tau, t->left);
    ref_apply_matrix(&q, t->right);
    require_agreement_in_norm(t, q.layout.rows, "Q = the reflectors' product");
}

static void judge_gathered(struct lapack_trial *t) {
    const struct ref_matrix v = by_columns(t, ON_ENTRY), tau = taus_of(t);
    const struct ref_matrix triangle = forward(t, matrix_in(t, SLOT_T, ON_RETURN));
    draw_probe(t, t->c.n);
    ref_apply_q(TSR_NO_TRANS, &v, &tau, t->left);
    ref_apply_block(&v, &triangle, t->right);
    require_agreement_in_norm(t, t->c.n, "I - V T V^H = the reflectors' product");
}

/* From the right, the adjoint of C is multiplied from the left. gelqf's Q is an adjoint too. */
static void judge_applied(struct lapack_trial *t) {
    const struct lapack_case *c = &t->c;
    const tsr_op of_c = c->side == TSR_LEFT ? TSR_NO_TRANS : TSR_CONJ_TRANS;
    const struct ref_matrix before = forward(t, ref_op(of_c, matrix_in(t, SLOT_B, ON_ENTRY)));
    const struct ref_matrix after = forward(t, ref_op(of_c, matrix_in(t, SLOT_B, ON_RETURN)));
    const struct ref_matrix v = by_columns(t, ON_ENTRY);
    const int turns = (c->trans != TSR_NO_TRANS) + (c->side == TSR_RIGHT) + (method_of(c) == BY_LQ);
    const tsr_op op = turns % 2 ? TSR_CONJ_TRANS : TSR_NO_TRANS;
    draw_probe(t, before.layout.columns);
    ref_apply_matrix(&after, t->right);
    ref_apply_matrix(&before, t->left);
    if (method_of(c) == BY_BLOCK) {
        const struct ref_matrix triangle = ref_op(op, forward(t, matrix_in(t, SLOT_T, ON_ENTRY)));
        ref_apply_block(&v, &triangle, t->left);
        require_agreement(t, after.layout.rows, "C = op(H) C");
    } else {
        const struct ref_matrix tau = taus_of(t);
        ref_apply_q(op, &v, &tau, t->left);
        require_agreement_in_norm(t, after.layout.rows, "C = op(Q) C");
    }
}

/* ---- gels ----
 *
 * gels keeps no tau, so geqrf or gelqf factorises the same A. With its Q, a tall op(A) has
 * Q^H B = (R X, the rows below X), and a wide one has Q^H X = (Y, 0) with R^H Y = B. */

static struct lapack_trial factorise_again(const struct lapack_trial *t) {
    struct lapack_case c = t->c;
    c.routine = lapack_routine_named(is_rowwise(&t->c) ? "gelqf" : "geqrf");
    c.trans = c.nrhs = 0;
    struct lapack_trial step = make_trial(&c);
    const struct stored *a = &t->slots[SLOT_A];
    memcpy(step.slots[SLOT_A].bytes[ON_ENTRY], a->bytes[ON_ENTRY], stored_bytes(a));
    perform_trial(&step);
    return step;
}

/* gels scales a B near overflow or underflow, and does not scale the rows below X back. */
static void judge_least_residual(struct lapack_trial *t, const struct lapack_trial *step) {
    const struct ref_matrix g = by_columns(t, ON_ENTRY), qr = by_columns(step, ON_RETURN);
    const struct ref_matrix tau = taus_of(step);
    const int64_t m = g.layout.rows, n = g.layout.columns;
    draw_probe(t, t->c.nrhs);
    apply_slot(t, SLOT_B, ON_RETURN, t->left);
    const long double below = ref_length(t->left.x + n, m - n);
    ref_apply_matrix(&g, t->left);
    apply_slot(t, SLOT_B, ON_ENTRY, t->right);
    long double sizes = 0;
    for (int64_t i = 0; i < m; i++) {
        t->left.x[i] = ref_plus(t->right.x[i], ref_scaled((struct ref_value){-1, 0}, t->left.x[i]));
        sizes += t->left.x[i].size * t->left.x[i].size;
    }
    const long double bound = tolerance_of(t) * sqrtl(sizes);
    if (is_well_scaled(&t->c) && !(fabsl(ref_length(t->left.x, m) - below) <= bound))
        complain(t, "the rows below X do not have the residual's norm");
    ref_apply_q(TSR_CONJ_TRANS, &qr, &tau, t->left);
    if (!isfinite(bound) || !(ref_length(t->left.x, n) <= bound))
        complain(t, "the residual is not the least");
}

static void judge_least_solution(struct lapack_trial *t, const struct lapack_trial *step) {
    const struct ref_matrix wide = ref_op(TSR_CONJ_TRANS, by_columns(t, ON_ENTRY));
    const struct ref_matrix qr = by_columns(step, ON_RETURN), tau = taus_of(step);
    const int64_t m = wide.layout.rows, n = wide.layout.columns;
    draw_probe(t, t->c.nrhs);
    apply_slot(t, SLOT_B, ON_ENTRY, t->left);
    apply_slot(t, SLOT_B, ON_RETURN, t->right);
    ref_apply_matrix(&wide, t->right);
    require_agreement_in_norm(t, m, "op(A) X = B");

    draw_probe(t, t->c.nrhs);
    apply_slot(t, SLOT_B, ON_RETURN, t->left);
    apply_slot(t, SLOT_B, ON_RETURN, t->right);
    ref_apply_q(TSR_CONJ_TRANS, &qr, &tau, t->left);
    clear_side(t->left, m, n);
    ref_apply_q(TSR_NO_TRANS, &qr, &tau, t->left);
    require_agreement_in_norm(t, n, "X = its part in the range of op(A)^H");
}

static void judge_zero_solution(struct lapack_trial *t) {
    const struct ref_matrix x = matrix_in(t, SLOT_B, ON_RETURN);
    EACH_IN_REGION(i, j, &x.layout) {
        if (!ref_is_zero(ref_element(&x, i, j))) complain(t, "a zero A does not give a zero X");
    }
}

static void judge_fit(struct lapack_trial *t) {
    const struct lapack_case *c = &t->c;
    const int64_t steps = smaller(c->m, c->n);
    if (c->nrhs == 0 || steps == 0 || c->data == KIND_ZERO ||
        (c->data == KIND_SINGULAR && steps == 1)) {
        judge_zero_solution(t);
        require_unchanged(t, SLOT_A, "A");
        return;
    }
    const struct lapack_trial step = factorise_again(t);
    if (is_well_scaled(c) && step.slots[SLOT_A].digest != t->slots[SLOT_A].digest)
        complain(t, "A does not have the bits of %s's factors", routine_of(&step.c)->name);
    if (t->info == 0 && is_rowwise(c) == (c->trans != TSR_NO_TRANS))
        judge_least_residual(t, &step);
    else if (t->info == 0)
        judge_least_solution(t, &step);
    free_trial(&step);
}

void judge_reflectors(struct lapack_trial *t) {
    switch (action_of(&t->c)) {
    case GENERATES: judge_generated(t); break;
    case GATHERS: judge_gathered(t); break;
    case APPLIES: judge_applied(t); break;
    case FITS: judge_fit(t); break;
    default: judge_factorisation(t);
    }
}
