/* What all routines share, and the identities of factors, solutions and inverses. */
#include "judge.h"

#include "harness/must.h"

#include <inttypes.h>

/* ---- Identities ---- */

/* x = L D L^H x, from ptsv's results. */
static void apply_tridiagonal_ldl(struct ref_matrix factors, struct ref_column v) {
    struct ref_matrix l = factors, d = factors;
    l.structure = REF_GENERAL;
    l.unit_diagonal = true;
    d.layout.below = 0;
    const struct ref_matrix adjoint = ref_op(TSR_CONJ_TRANS, l);
    ref_apply_matrix(&adjoint, v);
    ref_apply_matrix(&d, v);
    ref_apply_matrix(&l, v);
}

/* x = op(M) x, where M is what the leading factors of this order stand for. */
static void apply_factors(const struct lapack_trial *t, int64_t order, struct ref_column v) {
    const struct lapack_case *c = &t->c;
    const enum when when = takes_factors(c) ? ON_ENTRY : ON_RETURN;
    struct ref_matrix factors = matrix_in(t, SLOT_A, when);
    if (order < c->n) factors.layout.rows = factors.layout.columns = order;
    if (is_indefinite(c)) {
        ref_apply_ldl(c->uplo, &factors, pivots_in(t, when), 0, v);
    } else if (method_of(c) == BY_TRIANGLE) {
        factors = ref_op(c->trans, factors);
        ref_apply_matrix(&factors, v);
    } else if (form_of(c) == TRIDIAGONAL) {
        apply_tridiagonal_ldl(factors, v);
    } else if (method_of(c) == BY_CHOLESKY) {
        ref_apply_cholesky(c->uplo, &factors, v);
    } else if (form_of(c) == BANDED) {
        ref_apply_band_lu(c->trans, &factors, pivots_in(t, when), v);
    } else {
        ref_apply_lu(c->trans, &factors, pivots_in(t, when), v);
    }
}

/* ptsv's diagonal is a real array. */
static void judge_real_diagonal(struct lapack_trial *t, int64_t order) {
    const struct lapack_case *c = &t->c;
    for (int64_t k = 0; k < order; k++) {
        const struct value d = value_load(c->type, element_in(&t->slots[SLOT_A], ON_RETURN, k, k));
        if (form_of(c) != TRIDIAGONAL && d.im != 0)
            complain(t, "element %" PRId64 " of the diagonal is not real", k);
        if (method_of(c) == BY_CHOLESKY && !takes_factors(c) && !(d.re > 0))
            complain(t, "element %" PRId64 " of the diagonal is not positive", k);
    }
}

/* A Cholesky factorisation that fails is right up to the step before. */
static void judge_factors(struct lapack_trial *t) {
    const struct lapack_case *c = &t->c;
    const bool is_cut_short = method_of(c) == BY_CHOLESKY && t->info > 0;
    const int64_t order = is_cut_short ? t->info - 1 : c->n;
    struct ref_matrix a = matrix_in(t, SLOT_A, ON_ENTRY);
    if (is_cut_short) a.layout.rows = a.layout.columns = order;
    draw_graded_probe(t, order);
    apply_factors(t, order, t->left);
    ref_apply_matrix(&a, t->right);
    require_agreement(t, a.layout.rows, "the factors' product = A");
    if (is_self_adjoint(c)) judge_real_diagonal(t, order);
    if (is_indefinite(c)) judge_ldl_conventions(t);
    if (method_of(c) == BY_LU) judge_lu_conventions(t);
}

static void judge_solution(struct lapack_trial *t) {
    const struct lapack_case *c = &t->c;
    draw_probe(t, c->nrhs);
    apply_slot(t, SLOT_B, ON_RETURN, t->left);
    apply_factors(t, c->n, t->left);
    apply_slot(t, SLOT_B, ON_ENTRY, t->right);
    require_agreement(t, c->n, "op(A) X = B");
}

static void judge_inverse(struct lapack_trial *t) {
    draw_graded_probe(t, t->c.n);
    apply_factors(t, t->c.n, t->left);
    apply_slot(t, SLOT_A, ON_RETURN, t->left);
    require_agreement(t, t->c.n, "X A = I");
}

static void judge_square(struct lapack_trial *t) {
    const struct lapack_case *c = &t->c;
    struct ref_matrix triangle = matrix_in(t, SLOT_A, ON_ENTRY);
    triangle.structure = REF_GENERAL;
    const struct ref_matrix adjoint = ref_op(TSR_CONJ_TRANS, triangle);
    draw_probe(t, c->n);
    ref_apply_matrix(c->uplo == TSR_UPPER ? &adjoint : &triangle, t->left);
    ref_apply_matrix(c->uplo == TSR_UPPER ? &triangle : &adjoint, t->left);
    apply_slot(t, SLOT_A, ON_RETURN, t->right);
    require_agreement(t, c->n, "X = U U^H or L^H L");
}

static void judge_elimination(struct lapack_trial *t) {
    const struct lapack_case *c = &t->c;
    if (form_of(c) == TRIDIAGONAL && method_of(c) == BY_LU) {
        if (t->info == 0) judge_tridiagonal_lu(t);
        return;
    }
    if (!takes_factors(c)) judge_factors(t);
    if (t->info > 0) return;
    if (c->nrhs > 0) judge_solution(t);
    if (action_of(c) == INVERTS) judge_inverse(t);
    if (action_of(c) == SQUARES) judge_square(t);
    if (takes_factors(c) && is_self_adjoint(c) && t->slots[SLOT_A].is_output)
        judge_real_diagonal(t, c->n);
}

/* ---- NaN and Inf ---- */

/* An infinity may turn into NaN, but not the other way. */
static bool has_poison(const struct lapack_trial *t, enum slot slot, enum when when, int64_t first,
                       int64_t last) {
    const struct ref_matrix m = matrix_in(t, slot, when);
    for (int64_t j = first; j <= smaller(last, m.layout.columns - 1); j++) {
        for (int64_t i = ref_first_row(&m.layout, j); i <= ref_last_row(&m.layout, j); i++) {
            const struct ref_value v = ref_element(&m, i, j);
            if (isnan(v.re) || isnan(v.im)) return true;
            if (t->c.data == KIND_INF && (isinf(v.re) || isinf(v.im))) return true;
        }
    }
    return false;
}

static bool returns_poison(const struct lapack_trial *t, enum slot slot) {
    return t->slots[slot].is_output && has_poison(t, slot, ON_RETURN, 0, INT64_MAX);
}

/* The sides of a solve keep to themselves, and so do the columns that reflectors meet. gels scales
 * its sides all alike, and so need not. */
static void judge_poisoned_sides(struct lapack_trial *t) {
    for (int64_t j = 0; j < t->slots[SLOT_B].columns; j++)
        if (has_poison(t, SLOT_B, ON_ENTRY, j, j) != has_poison(t, SLOT_B, ON_RETURN, j, j))
            complain(t, "column %" PRId64 " of B lost or gained a NaN or Inf", j);
}

static void judge_poison(struct lapack_trial *t) {
    const struct lapack_case *c = &t->c;
    const bool has_sides = action_of(c) == SOLVES || action_of(c) == DRIVES || action_of(c) == FITS;
    const bool has_b = has_sides || action_of(c) == APPLIES;
    const bool is_idle = (has_b && stored_bytes(&t->slots[SLOT_B]) == 0) ||
                         (action_of(c) == FITS && smaller(c->m, c->n) == 0) ||
                         (action_of(c) == GATHERS && c->k == 1);
    if (t->info > 0 || is_idle) return;
    if (t->poisoned == SLOT_B && c->side == TSR_LEFT && action_of(c) != FITS) {
        judge_poisoned_sides(t);
    } else if (has_b && c->data == KIND_NAN) {
        if (!returns_poison(t, SLOT_B)) complain(t, "a NaN does not reach B");
    } else if (!returns_poison(t, SLOT_A) && !returns_poison(t, SLOT_B) &&
               !returns_poison(t, SLOT_T)) {
        complain(t, "a NaN or Inf is lost");
    }
}

/* ---- A trial ---- */

static void judge_info(struct lapack_trial *t) {
    const struct lapack_case *c = &t->c;
    if (t->info < 0 || t->info > (can_fail(c) ? smaller(c->m, c->n) : 0))
        complain(t, "the info is %" PRId64 ", which is out of range", t->info);
    if (t->wanted_info != INFO_UNKNOWN && t->info != t->wanted_info)
        complain(t, "the info is %" PRId64 ", and not %" PRId64, t->info, t->wanted_info);
    if (t->info == 0) return;
    const bool is_gtsv = form_of(c) == TRIDIAGONAL && method_of(c) == BY_LU;
    if (action_of(c) == INVERTS) require_unchanged(t, SLOT_A, "A");
    if (action_of(c) != FITS && !is_gtsv) require_unchanged(t, SLOT_B, "B");
}

static void judge_pivots(struct lapack_trial *t) {
    const struct stored *pivots = &t->slots[SLOT_PIVOTS];
    if (!pivots->is_output || pivots->rows == 0) return;
    if (has_reflectors(&t->c))
        judge_order_of_columns(t);
    else if (is_indefinite(&t->c))
        judge_range_of_ldl_pivots(t);
    else
        judge_range_of_row_pivots(t);
    for (int64_t k = 0; t->wanted_pivots && k < pivots->rows; k++)
        if (pivots_in(t, ON_RETURN)[k] != t->wanted_pivots[k])
            complain(t, "pivot %" PRId64 " is %d, and the first of the largest is %d", k + 1,
                     pivots_in(t, ON_RETURN)[k], t->wanted_pivots[k]);
}

void judge_trial(struct lapack_trial *t) {
    const struct lapack_case *c = &t->c;
    judge_info(t);
    judge_pivots(t);
    if (!passed(&t->verdict)) return;

    /* Each side has its vector, and twice as much to spare. */
    const int64_t length = larger(larger(c->m, c->n), c->nrhs) + 3;
    struct ref_sum *room = must_allocate(6 * length, sizeof *room);
    t->left = (struct ref_column){room, room + length};
    t->right = (struct ref_column){room + 3 * length, room + 4 * length};
    if (action_of(c) == EXCHANGES)
        judge_exchanges(t);
    else if (t->poisoned != SLOTS)
        judge_poison(t);
    else if (has_reflectors(c))
        judge_reflectors(t);
    else
        judge_elimination(t);
    free(room);
}
