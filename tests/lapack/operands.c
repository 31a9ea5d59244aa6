/* The shapes of a case's operands, and which of their elements a call may use and store to. */
#include "harness/must.h"
#include "trial.h"

static struct stored whole_array(int64_t rows, int64_t columns, bool is_output) {
    const struct ref_layout all = ref_full_layout(rows, columns, rows);
    return (struct stored){
        .rows = rows, .columns = columns, .region = {all, all}, .is_output = is_output};
}

/* gbtrf's U gains kl diagonals, which need not be set on entry. */
static struct stored band_array(const struct lapack_case *c, struct shape_of_a a) {
    if (method_of(c) == BY_CHOLESKY && c->uplo == TSR_LOWER) a.above = 0;
    if (method_of(c) == BY_CHOLESKY && c->uplo == TSR_UPPER) a.below = 0;
    const int64_t fill = method_of(c) == BY_LU && form_of(c) == BANDED ? a.below : 0;
    struct stored s = {.rows = fill + a.above + 1 + a.below, .columns = a.columns};
    s.region[ON_RETURN] = ref_band_layout(a.rows, a.columns, a.below, a.above + fill, s.rows);
    s.region[ON_ENTRY] = s.region[ON_RETURN];
    if (!takes_factors(c)) s.region[ON_ENTRY].above = a.above;
    return s;
}

/* What the first k reflectors store, which is neither their ones nor their zeros. */
static struct ref_layout reflectors_in(const struct lapack_case *c, struct ref_layout all) {
    if (is_rowwise(c)) all = ref_transposed_layout(all);
    all.columns = c->k;
    if (c->direct == TSR_FORWARD)
        all.above = -1;
    else
        all.below = all.rows - c->k - 1;
    return is_rowwise(c) ? ref_transposed_layout(all) : all;
}

static struct stored array_of_a(const struct lapack_case *c) {
    const struct shape_of_a a = shape_of_a(c);
    struct stored s = form_of(c) == DENSE ? whole_array(a.rows, a.columns, true) : band_array(c, a);
    s.is_output = action_of(c) != SOLVES && action_of(c) != APPLIES && action_of(c) != GATHERS;
    if (form_of(c) == DENSE && has_argument(c, "uplo")) {
        const int64_t beyond = c->diag == TSR_UNIT ? -1 : 0;
        struct ref_layout *half = &s.region[ON_ENTRY];
        *(c->uplo == TSR_LOWER ? &half->above : &half->below) = beyond;
        s.region[ON_RETURN] = *half;
    }
    if (has_argument(c, "k")) s.region[ON_ENTRY] = reflectors_in(c, s.region[ON_ENTRY]);
    if (!s.is_output) s.region[ON_RETURN] = s.region[ON_ENTRY];
    return s;
}

static struct stored array_of_b(const struct lapack_case *c) {
    if (action_of(c) == APPLIES) return whole_array(c->m, c->n, true);
    struct stored s = whole_array(larger(c->m, c->n), c->nrhs, true);
    s.region[ON_ENTRY].rows = c->trans == TSR_NO_TRANS ? c->m : c->n;
    return s;
}

static struct stored array_of_t(const struct lapack_case *c) {
    const int64_t k = has_argument(c, "t") ? c->k : 0;
    struct stored s = whole_array(k, k, action_of(c) == GATHERS);
    const tsr_uplo half = c->direct == TSR_FORWARD ? TSR_UPPER : TSR_LOWER;
    s.region[ON_ENTRY] = s.region[ON_RETURN] = ref_triangle(s.region[ON_ENTRY], half);
    if (s.is_output) s.region[ON_ENTRY].columns = 0;
    return s;
}

static struct stored array_of_tau(const struct lapack_case *c) {
    if (!has_argument(c, "tau")) return whole_array(0, 1, false);
    if (takes_factors(c)) return whole_array(c->k, 1, false);
    struct stored s = whole_array(action_of(c) == REFLECTS ? 1 : smaller(c->m, c->n), 1, true);
    s.region[ON_ENTRY].columns = 0;
    return s;
}

static struct stored array_of_pivots(const struct lapack_case *c) {
    if (has_argument(c, "jpvt")) return whole_array(c->n, 1, true);
    if (action_of(c) == EXCHANGES)
        return whole_array(c->k2 < c->k1 ? 0 : c->k1 + (c->k2 - c->k1) * llabs(c->incx), 1, false);
    return whole_array(has_argument(c, "ipiv") ? smaller(c->m, c->n) : 0, 1, !takes_factors(c));
}

struct lapack_trial make_trial(const struct lapack_case *c) {
    struct lapack_trial t = {
        *c,
        {array_of_a(c), array_of_b(c), array_of_t(c), array_of_tau(c), array_of_pivots(c)},
        .poisoned = SLOTS};
    for (enum slot slot = 0; slot < SLOTS; slot++) {
        struct stored *s = &t.slots[slot];
        s->element = slot == SLOT_PIVOTS ? (int64_t)sizeof(int32_t) : element_bytes(c->type);
        s->bytes[ON_ENTRY] = must_allocate(stored_bytes(s), 1);
        s->bytes[ON_RETURN] = must_allocate(stored_bytes(s), 1);
        fill_with_nans(slot == SLOT_PIVOTS ? TYPE_S : c->type, SIGNALLING, s->bytes[ON_ENTRY],
                       stored_bytes(s));
    }
    fill_pivots(&t);
    fill_numbers(&t);
    return t;
}

void free_trial(const struct lapack_trial *t) {
    for (enum slot slot = 0; slot < SLOTS; slot++) {
        free(t->slots[slot].bytes[ON_ENTRY]);
        free(t->slots[slot].bytes[ON_RETURN]);
    }
    free(t->wanted_pivots);
}

struct ref_matrix matrix_in(const struct lapack_trial *t, enum slot slot, enum when when) {
    const struct lapack_case *c = &t->c;
    struct ref_matrix m = {.data = t->slots[slot].bytes[when],
                           .type = reference_type(c->type),
                           .layout = t->slots[slot].region[when]};
    if (slot != SLOT_A) return m;
    if (is_mirrored(c)) m.structure = is_self_adjoint(c) ? REF_HERMITIAN : REF_SYMMETRIC;
    m.unit_diagonal = c->diag == TSR_UNIT;
    return m;
}
