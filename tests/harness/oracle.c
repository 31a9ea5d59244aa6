#include "oracle.h"

#include "random.h"
#include "reference/products.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* A larger product is checked on its border and on a random sample of about this much work. */
enum { FULL_CHECK_WORK = 400000, WORK_PER_ELEMENT = 16 };

/* ---- A case in the reference's terms ---- */

struct oracle {
    const struct test_case *c;
    struct ref_product product; /* one of these two is used */
    struct ref_solve solve;
};

/* As it is passed. One that is never read has no data. */
static struct ref_matrix operand_of(const struct test_case *c, const struct image images[ROLES],
                                    enum role role) {
    const struct image *image = &images[is_separate_input(c, role) ? role : ROLE_OUT];
    struct ref_matrix m = {.type = reference_type(c->type),
                           .layout = layout_of(c, role).places,
                           .unit_diagonal = has_unit_diagonal(c, role)};
    if (image->bytes) m.data = image->bytes + IMAGE_MARGIN;
    m.layout.origin -= image->skipped;
    if (m.unit_diagonal) m.layout = ref_triangle(m.layout, c->uplo);
    if (role == matrix_role(c) && !traits_of(c)->general && !traits_of(c)->triangular)
        m.structure = is_hermitian(c) ? REF_HERMITIAN : REF_SYMMETRIC;
    return m;
}

static struct ref_matrix op(int64_t trans, struct ref_matrix m) {
    if (conjugates(trans)) m = ref_conjugated(m);
    return transposes(trans) ? ref_transposed(m) : m;
}

static struct ref_matrix factor_a(const struct test_case *c, const struct image images[ROLES]) {
    return op(takes(c, 't') ? c->trans : TSR_NO_TRANS, operand_of(c, images, ROLE_A));
}

/* What multiplies op(A). In an update it is op(X)', or op(A)' again. */
static struct ref_matrix other_factor(const struct test_case *c, const struct image images[ROLES]) {
    const enum role role = traits_of(c)->operation == RANK_K ? ROLE_A : ROLE_X;
    const struct ref_matrix x = operand_of(c, images, role);
    if (takes(c, 'T')) return op(c->trans_b, x);
    if (!is_update(c)) return x;
    return op(is_hermitian(c) ? TSR_CONJ_TRANS : TSR_TRANS,
              op(takes(c, 't') ? c->trans : TSR_NO_TRANS, x));
}

/* Each element of a result is two doubles, whatever the type. */
static struct ref_matrix result_matrix(const struct test_case *c, const struct value *result) {
    const struct shape s = shape_of(c, ROLE_OUT);
    if (is_complex(c->type)) return ref_general(REF_Z, result, s.rows, s.columns, s.rows);
    struct ref_matrix m = ref_general(REF_D, result, s.rows, s.columns, 2 * s.rows);
    m.layout.row_step = 2;
    return m;
}

static struct oracle oracle_of(const struct test_case *c, const struct image images[ROLES],
                               const struct value *result) {
    const struct value zero = {0, 0};
    const struct value one = {1, 0};
    const struct ref_value alpha = reference_value(has_product(c) ? alpha_value(c) : zero);
    const struct ref_matrix a = factor_a(c, images);
    const struct ref_matrix x = other_factor(c, images);
    const bool from_right = multiplies_from_right(c);
    if (is_solve(c))
        return (struct oracle){.c = c,
                               .solve = {.side = from_right ? TSR_RIGHT : TSR_LEFT,
                                         .alpha = alpha,
                                         .a = a,
                                         .b = x,
                                         .x = result_matrix(c, result)}};
    return (struct oracle){
        .c = c,
        .product = {.alpha = alpha,
                    .beta = reference_value(returns_at_once(c) ? one : beta_value(c)),
                    .a = from_right ? x : a,
                    .b = from_right ? a : x,
                    .c = operand_of(c, images, ROLE_Y)}};
}

static struct ref_sum expected_element(const struct oracle *o, int64_t i, int64_t j) {
    switch (traits_of(o->c)->operation) {
    case SOLVE: return ref_solution_element(&o->solve, i, j);
    case RANK_2K: return ref_rank_2k_element(&o->product, i, j);
    default: return ref_product_element(&o->product, i, j);
    }
}

/* ---- The comparison ---- */

static bool is_finite(struct value v) { return isfinite(v.re) && isfinite(v.im); }

static long double error_bound(const struct test_case *c, struct ref_sum wanted) {
    if (has_integers(c)) return 0;
    const long double rounding = ref_worst_error(wanted, reference_type(c->type));
    if (c->data != DATA_TINY) return rounding;
    return rounding + ref_underflow_error(wanted, reference_type(c->type));
}

/* Which parts of a complex result are Inf and which NaN depends on how it is formed, if it has a
 * complex alpha or beta, a quotient, or a diagonal that may be taken for real. */
static bool has_one_form(const struct test_case *c) {
    return alpha_value(c).im == 0 && beta_value(c).im == 0 && !is_solve(c) &&
           !has_unit_diagonal(c, ROLE_A) && !has_real_diagonal(c, ROLE_A);
}

static bool agrees(const struct test_case *c, struct value got, struct ref_sum wanted,
                   long double bound) {
    if (isfinite(wanted.re) && isfinite(wanted.im))
        return fabsl(got.re - wanted.re) <= bound && fabsl(got.im - wanted.im) <= bound;
    /* Then the oracle too has read one of the NaNs that stand where nothing may be read. */
    if (has_clean_input(c)) return false;
    if (!is_complex(c->type)) return ref_part_agrees(got.re, wanted.re, bound);
    return has_one_form(c) ? ref_agrees(reference_value(got), wanted, bound) : !is_finite(got);
}

static bool element_is_right(const struct oracle *o, int64_t i, int64_t j, struct value got,
                             char *problem) {
    struct ref_sum wanted = expected_element(o, i, j);
    const long double bound = error_bound(o->c, wanted);
    bool stays_complex = false;
    if (i == j && has_real_diagonal(o->c, ROLE_Y)) {
        /* A quick return leaves the NaN that stands in the imaginary part. */
        stays_complex = returns_at_once(o->c) ? !isnan(got.im) : got.im != 0;
        if (!stays_complex) got.im = 0;
        wanted.im = 0;
    }
    if (!stays_complex && agrees(o->c, got, wanted, bound)) return true;
    snprintf(problem, PROBLEM_SIZE,
             "element (%" PRId64 ", %" PRId64 ") is %.17g%+.17gi, not %.17Lg%+.17Lgi +- %.3Lg", i,
             j, got.re, got.im, wanted.re, wanted.im, stays_complex ? 0 : bound);
    return false;
}

bool oracle_accepts_images(const struct test_case *c, const struct image images[ROLES],
                           const struct value *result, char problem[PROBLEM_SIZE]) {
    const struct oracle o = oracle_of(c, images, result);
    const struct ref_layout out = layout_of(c, ROLE_OUT).places;
    const uint64_t one_in =
        (work_of(c) + WORK_PER_ELEMENT * out.rows * out.columns) / FULL_CHECK_WORK + 1;
    for (int64_t j = 0; j < out.columns; j++) {
        const int64_t first = ref_first_row(&out, j);
        const int64_t last = ref_last_row(&out, j);
        for (int64_t i = first; i <= last; i++) {
            const int64_t at = i + j * out.rows;
            const bool on_border = j == 0 || j == out.columns - 1 || i == first || i == last;
            const bool is_sampled =
                one_in == 1 || on_border || hash_pair(c->seed, at) % one_in == 0;
            const bool is_suspect = has_clean_input(c) && !is_finite(result[at]);
            if ((is_sampled || is_suspect) && !element_is_right(&o, i, j, result[at], problem))
                return false;
        }
    }
    return true;
}

/* The case's own strides may be gigabytes, and no number depends on them. */
bool oracle_accepts(const struct test_case *c, const struct value *result,
                    char problem[PROBLEM_SIZE]) {
    struct test_case tight = *c;
    tight.pad_a = tight.pad_b = tight.pad_c = 0;
    tight.incx = tight.incy = tight.incz = 1;
    struct image images[ROLES] = {0};
    for (enum role role = 0; role < ROLES; role++)
        if (role == ROLE_OUT || is_separate_input(&tight, role))
            images[role] = image_make(&tight, role);
    const bool is_right = oracle_accepts_images(&tight, images, result, problem);
    for (enum role role = 0; role < ROLES; role++) free(images[role].bytes);
    return is_right;
}
