/* The numbers of a case. They come from the seed by exactly rounded arithmetic in double, so they
 * are the same on every machine. A routine that takes factors gets made-up ones, which holds it to
 * LAPACK's storage without the help of the routine that computes them. */
#include "trial.h"

static struct value times(struct value v, double factor) {
    return (struct value){v.re * factor, v.im * factor};
}

static struct value uniform(const struct lapack_case *c, enum slot slot, int64_t i, int64_t j) {
    const uint64_t bits = bits_for(c, slot, i, j);
    return (struct value){random_real(c->type, bits),
                          is_complex(c->type) ? random_real(c->type, hash_pair(bits, 0)) : 0};
}

/* ---- Scales ---- */

/* An even power of two, so that its root is exact. */
static double scale_of(const struct lapack_case *c) {
    switch (c->data) {
    case KIND_HUGE: return is_single(c->type) ? 0x1p112 : 0x1p1008;
    case KIND_TINY: return is_single(c->type) ? 0x1p-104 : 0x1p-1000;
    case KIND_SUBNORMAL: return is_single(c->type) ? 0x1p-130 : 0x1p-1030;
    default: return 1;
    }
}

static double grade(const struct lapack_case *c, int64_t line, int64_t axis) {
    if (c->data != KIND_GRADED) return 1;
    const int most = is_single(c->type) ? 10 : 60;
    return ldexp(1, (int)(bits_for(c, SLOT_T, line, axis) % (2 * most + 1)) - most);
}

double grade_of_column(const struct lapack_case *c, int64_t j) { return grade(c, j, 0); }

/* gels and gtsv are accurate in norm alone, which graded rows would make a weak test. */
static double grade_of_row(const struct lapack_case *c, int64_t i) {
    if (is_mirrored(c)) return grade_of_column(c, i);
    return action_of(c) == FITS || form_of(c) == TRIDIAGONAL ? 1 : grade(c, i, 1);
}

/* ---- Failures ---- */

static int64_t steps_of(const struct lapack_case *c) {
    const struct shape_of_a a = shape_of_a(c);
    return smaller(a.rows, a.columns);
}

int64_t failing_step(const struct lapack_case *c) {
    const int64_t steps = larger(steps_of(c), 1);
    return c->seed % 5 == 0 ? steps - 1 : (int64_t)(hash_pair(c->seed, 0) % steps);
}

/* Some later steps fail too, and must not be the ones reported. */
bool fails_at_step(const struct lapack_case *c, int64_t step) {
    if (c->data != KIND_SINGULAR) return false;
    const int64_t first = failing_step(c);
    return step == first || (step > first && hash_pair(c->seed, step) % 8 == 0);
}

static int64_t wanted_info(const struct lapack_case *c) {
    if (!can_fail(c) || steps_of(c) == 0) return 0;
    if (action_of(c) == FITS && c->nrhs == 0) return 0;
    if (is_indefinite(c)) return INFO_UNKNOWN;
    if (c->data == KIND_ZERO) return action_of(c) == FITS ? 0 : 1;
    if (c->data == KIND_SINGULAR) return failing_step(c) + 1;
    const bool may_cancel = method_of(c) == BY_LU && !takes_factors(c) && form_of(c) != TRIDIAGONAL;
    return may_cancel ? INFO_UNKNOWN : 0;
}

/* ---- Matrices ---- */

/* What is the same for all elements of A. */
struct recipe {
    const struct lapack_case *c;
    const int32_t *pivots;
    double scale;
    double small; /* elements of this size beside a diagonal of 1.5 to 2 keep it dominant */
    int64_t steps, failing; /* as failing_step gives it */
    int64_t cycle;          /* see dominant_row */
};

static struct value dominant(const struct recipe *r, struct value v, bool is_real) {
    double *part = is_real || fabs(v.re) >= fabs(v.im) ? &v.re : &v.im;
    *part = copysign(1.5, *part) + *part / 2;
    if (is_real) v.im = 0;
    if (method_of(r->c) == BY_CHOLESKY) v.re = fabs(v.re);
    return v;
}

/* A random band is singular to working precision unless it is as wide above as below. So most get a
 * dominant element in each column, in cycles of rows that take exchanges from far down. */
static int64_t dominant_row(const struct recipe *r, int64_t j) {
    if (j % r->cycle > 0) return j - 1;
    return smaller(j + r->cycle, r->steps) - 1;
}

static int64_t cycle_of(const struct lapack_case *c) {
    const struct shape_of_a a = shape_of_a(c);
    if (method_of(c) != BY_LU || a.above == 0) return 1;
    return 1 + (c->seed % 2 ? a.below : (int64_t)(hash_pair(c->seed, 1) % (a.below + 1)));
}

static bool needs_dominance(const struct lapack_case *c) {
    if (method_of(c) == BY_CHOLESKY) return true;
    if (action_of(c) == FITS) return !is_well_scaled(c);
    if (form_of(c) == DENSE) return false;
    const bool is_short = action_of(c) == FACTORISES && c->n <= 24;
    return !is_well_scaled(c) || (c->kl != c->ku && !is_short);
}

/* The rows and columns of a small matrix, repeated with factors that round. */
static struct value low_rank_element(const struct recipe *r, int64_t i, int64_t j) {
    const struct lapack_case *c = r->c;
    const int64_t rank = larger(r->failing, 1), p = i % rank, q = j % rank;
    struct value v = uniform(c, SLOT_A, p, q);
    if (is_mirrored(c) && p < q) v = uniform(c, SLOT_A, q, p);
    if (is_self_adjoint(c) && p <= q) v.im = p == q ? 0 : -v.im;
    return times(v, (2 + uniform(c, SLOT_T, i, 0).re) * (2 + uniform(c, SLOT_T, j, 0).re));
}

/* The first columns of a QR factorisation need no reflector. */
static struct value integer_element(const struct recipe *r, int64_t i, int64_t j) {
    const uint64_t bits = bits_for(r->c, SLOT_A, i, j);
    const struct value v = {random_integer(bits),
                            is_complex(r->c->type) ? random_integer(bits >> 8) : 0};
    if (!has_reflectors(r->c) || j >= r->failing + r->c->seed % 2 || i < j) return v;
    return i > j ? (struct value){0, 0} : (struct value){v.re, bits >> 16 & 1 ? v.im : 0};
}

/* The pivot at the failing step is negative, exactly 0, or positive until it is updated. */
static struct value spoilt_element(const struct recipe *r, struct value v, int64_t i, int64_t j) {
    const struct lapack_case *c = r->c;
    const struct value zero = {0, 0};
    if (!is_mirrored(c)) return j == r->failing ? zero : v;
    const int64_t way = is_indefinite(c) ? 0 : c->seed % 3;
    if (way == 0) return i == r->failing || j == r->failing ? zero : v;
    if (i != j || !fails_at_step(c, j)) return v;
    const bool is_updated = j > 0 && shape_of_a(c).below > 0;
    return (struct value){way == 1 && is_updated ? 0x1p-70 : -v.re, 0};
}

/* If the reflectors are rowwise, this is an element of the transpose. */
static struct value matrix_element(const struct recipe *r, bool is_dominant, int64_t i, int64_t j) {
    const struct lapack_case *c = r->c;
    if (c->data == KIND_EXACT) return integer_element(r, i, j);
    if (c->data == KIND_RANK_DEFICIENT) return low_rank_element(r, i, j);
    struct value v = uniform(c, SLOT_A, i, j);
    if (c->data == KIND_CLUSTERED) {
        v = times(v, ldexp(4, -(int)(c->seed % 8)));
        v.re += 1;
    }
    if (is_dominant)
        v = i == dominant_row(r, j) ? dominant(r, v, is_self_adjoint(c)) : times(v, r->small);
    if (c->data == KIND_SINGULAR) v = spoilt_element(r, v, i, j);
    return times(v, r->scale * grade_of_row(c, i) * grade_of_column(c, j));
}

/* ---- Made-up factors ---- */

/* Whether row k is the first of a block of order 2 in D. */
static bool starts_pair(const int32_t *pivots, int64_t k) {
    int64_t run = 0;
    while (run <= k && pivots[k - run] < 0) run++;
    return run % 2 == 1;
}

static struct value ldl_element(const struct recipe *r, struct value v, int64_t i, int64_t j) {
    const struct lapack_case *c = r->c;
    const double of_d = r->scale * grade_of_row(c, i) * grade_of_column(c, j);
    if (i == j && is_self_adjoint(c)) v.im = 0;
    if (i == j) return times(r->pivots[i] < 0 ? times(v, 0.25) : dominant(r, v, v.im == 0), of_d);
    if (llabs(i - j) == 1 && starts_pair(r->pivots, smaller(i, j)))
        return times(dominant(r, v, false), of_d);
    return times(v, r->small);
}

static struct value factor_element(const struct recipe *r, int64_t i, int64_t j) {
    const struct lapack_case *c = r->c;
    struct value v = uniform(c, SLOT_A, i, j);
    if (is_indefinite(c)) return ldl_element(r, v, i, j);
    if (i == j && fails_at_step(c, j)) return (struct value){c->seed % 2 ? 0.0 : -0.0, 0};
    v = i == j ? dominant(r, v, is_self_adjoint(c)) : times(v, r->small);
    if (has_reflectors(c) || (method_of(c) == BY_LU && i > j)) return v;
    if (method_of(c) == BY_CHOLESKY)
        return times(v, sqrt(r->scale) * grade_of_row(c, larger(i, j)));
    if (c->diag == TSR_UNIT) return times(v, grade_of_column(c, i) / grade_of_column(c, j));
    return times(v, r->scale * grade_of_row(c, i) * grade_of_column(c, j));
}

/* tau = (1 + w) / |v|^2 makes a reflector unitary, for any w of modulus 1. */
static void fill_taus(const struct lapack_trial *t) {
    const struct lapack_case *c = &t->c;
    const struct ref_matrix a = matrix_in(t, SLOT_A, ON_ENTRY);
    const struct ref_matrix v = is_rowwise(c) ? ref_transposed(a) : a;
    for (int64_t j = 0; j < t->slots[SLOT_TAU].rows; j++) {
        double squares = 1;
        for (int64_t i = ref_first_row(&v.layout, j); i <= ref_last_row(&v.layout, j); i++) {
            const struct ref_value x = ref_stored(&v, ref_position(&v.layout, i, j));
            squares += x.re * x.re + x.im * x.im;
        }
        const uint64_t bits = bits_for(c, SLOT_TAU, j, 0);
        struct value tau = {2, 0};
        if (is_complex(c->type)) tau = (struct value){1.6, bits & 1 ? 0.8 : -0.8};
        if (c->data == KIND_EXACT && bits % 3 == 0) tau = (struct value){0, 0};
        value_store(c->type, times(tau, 1 / squares), false,
                    element_in(&t->slots[SLOT_TAU], ON_ENTRY, j, 0));
    }
}

/* ---- The operands ---- */

static struct recipe recipe_of(const struct lapack_trial *t) {
    const struct lapack_case *c = &t->c;
    const struct shape_of_a a = shape_of_a(c);
    const int64_t terms = smaller(larger(a.rows, a.columns), 2 * a.below + a.above + 1);
    double small = 0.5;
    for (int64_t root = 1; root * root < terms; root *= 2) small /= 2;
    const double scale = c->data == KIND_ZERO ? 0 : scale_of(c);
    return (struct recipe){c,           pivots_in(t, ON_ENTRY), scale,      small,
                           steps_of(c), failing_step(c),        cycle_of(c)};
}

static void fill_a(const struct lapack_trial *t) {
    const struct lapack_case *c = &t->c;
    const struct recipe r = recipe_of(t);
    const struct stored *a = &t->slots[SLOT_A];
    const bool is_dominant = needs_dominance(c), is_turned = is_rowwise(c);
    const bool has_unused_parts = is_self_adjoint(c) && !takes_factors(c);
    EACH_IN_REGION(i, j, &a->region[ON_ENTRY]) {
        const int64_t p = is_turned ? j : i, q = is_turned ? i : j;
        const struct value v =
            takes_factors(c) ? factor_element(&r, p, q) : matrix_element(&r, is_dominant, p, q);
        value_store(c->type, v, has_unused_parts && i == j, element_in(a, ON_ENTRY, i, j));
    }
}

static void fill_uniformly(const struct lapack_trial *t, enum slot slot, double scale) {
    const struct stored *s = &t->slots[slot];
    EACH_IN_REGION(i, j, &s->region[ON_ENTRY]) {
        value_store(t->c.type, times(uniform(&t->c, slot, i, j), scale), false,
                    element_in(s, ON_ENTRY, i, j));
    }
}

/* Puts NaN or Inf into one element of A or B, or into many. An infinite factor may rightly give a
 * zero, so factors get none. */
static void poison(struct lapack_trial *t) {
    const struct lapack_case *c = &t->c;
    const bool spares_a = c->data == KIND_INF && takes_factors(c);
    const bool takes_b = stored_bytes(&t->slots[SLOT_B]) > 0 && c->seed % 2 == 0;
    const enum slot slot = spares_a || takes_b ? SLOT_B : SLOT_A;
    const struct stored *s = &t->slots[slot];
    const struct ref_layout *region = &s->region[ON_ENTRY];
    if (region->columns == 0) return;
    uint64_t random = hash_pair(c->seed, 2);
    int64_t first_minor = INT64_MAX;
    for (int64_t left = c->seed % 3 ? 1 : s->rows * s->columns / 8 + 2; left > 0; left--) {
        const int64_t j = random_between(&random, 0, region->columns - 1);
        if (ref_first_row(region, j) > ref_last_row(region, j)) continue;
        const int64_t i =
            random_between(&random, ref_first_row(region, j), ref_last_row(region, j));
        const bool is_imaginary = is_complex(c->type) && i != j && random_between(&random, 0, 1);
        const double infinity = random_between(&random, 0, 1) ? INFINITY : -INFINITY;
        value_store(c->type, (struct value){c->data == KIND_NAN ? NAN : infinity, 0}, true,
                    element_in(s, ON_ENTRY, i, j) + is_imaginary * real_bytes(c->type));
        t->poisoned = slot;
        first_minor = smaller(first_minor, larger(i, j) + 1);
    }
    if (t->poisoned != SLOT_A || takes_factors(c)) return;
    const bool is_potrf = method_of(c) == BY_CHOLESKY && form_of(c) == DENSE;
    t->wanted_info = is_potrf && c->data == KIND_NAN ? first_minor : INFO_UNKNOWN;
}

void fill_numbers(struct lapack_trial *t) {
    const struct lapack_case *c = &t->c;
    t->wanted_info = wanted_info(c);
    const bool is_exact = c->data == KIND_EXACT || c->data == KIND_SINGULAR;
    if (is_exact && method_of(c) == BY_LU && !takes_factors(c))
        plan_exact_lu(t);
    else if (c->data == KIND_EXACT && has_argument(c, "jpvt"))
        plan_exact_pivoted_qr(t);
    else
        fill_a(t);
    /* gels takes a matrix whose only column is zero for a zero matrix. */
    if (action_of(c) == FITS && steps_of(c) == 1) t->wanted_info = 0;
    /* A solution may be far larger than its right-hand side, and A times it must not overflow. */
    fill_uniformly(t, SLOT_B, scale_of(c) * (c->data == KIND_HUGE ? 0x1p-8 : 1));
    fill_uniformly(t, SLOT_T, 1);
    if (takes_factors(c)) fill_taus(t);
    if (is_poisoned(c)) poison(t);
}
