/* The operands of a case. A solve gets factors that are made up, and not the library's own, so that
 * it is held to LAPACK's storage by itself. */
#include "case.h"

#include "harness/must.h"
#include "harness/random.h"

#include <float.h>

static struct batch_array new_array(const struct factor_case *c, int64_t element, int64_t rows,
                                    int64_t columns, int64_t pad, int64_t gap,
                                    bool goes_backwards) {
    struct batch_array a = {element, rows, columns, .ld = larger(rows + pad, 1)};
    if (rows == 0 || columns == 0) return a;
    const int64_t extent = (columns - 1) * a.ld + rows;
    const int64_t last = (c->count - 1) * (extent + gap);
    a.stride = goes_backwards ? -(extent + gap) : extent + gap;
    a.first = goes_backwards ? last : 0;
    a.bytes = (last + extent) * element;
    a.before = must_allocate(a.bytes, 1);
    a.after = must_allocate(a.bytes, 1);
    fill_with_nans(element == sizeof(int32_t) ? TYPE_S : c->type, SIGNALLING, a.before, a.bytes);
    return a;
}

static void lay_out(struct factor_trial *t) {
    const struct factor_case *c = t->c;
    const int64_t element = element_bytes(c->type), steps = smaller(c->m, c->n);
    const bool back = c->goes_backwards;
    t->arrays[OPERAND_A] = new_array(c, element, c->m, c->n, c->pad, c->gap, back);
    t->arrays[OPERAND_B] =
        new_array(c, element, larger(c->m, c->n), c->routine == GETRI ? c->n : c->nrhs, 2 * c->pad,
                  c->gap, !back);
    t->arrays[OPERAND_TAU] = new_array(c, element, steps, c->routine == GEQRF, 0, c->gap, back);
    t->arrays[OPERAND_PIVOTS] = new_array(c, sizeof(int32_t), steps, c->has_pivots, 0,
                                          c->is_listed ? 0 : c->gap, back && !c->is_listed);
    t->arrays[OPERAND_INFO] = new_array(c, sizeof(int32_t), 1, c->has_info, 0, 0, false);
}

struct ref_matrix matrix_of(const struct factor_trial *t, enum factor_operand which,
                            enum moment when, int64_t member) {
    const struct batch_array *a = &t->arrays[which];
    const char *all = when == BEFORE ? a->before : a->after;
    return ref_general(reference_type(t->c->type), all ? all + bytes_before(a, member, 0, 0) : NULL,
                       a->rows, a->columns, a->ld);
}

const int32_t *integers_of(const struct factor_trial *t, enum factor_operand which,
                           int64_t member) {
    const struct batch_array *a = &t->arrays[which];
    return a->after ? (const int32_t *)(a->after + bytes_before(a, member, 0, 0)) : NULL;
}

/* ---- Numbers ---- */

static void store(const struct factor_trial *t, enum factor_operand which, int64_t member,
                  int64_t i, int64_t j, struct ref_value x) {
    const struct batch_array *a = &t->arrays[which];
    const float singles[] = {(float)x.re, (float)x.im};
    const double doubles[] = {x.re, x.im};
    memcpy(a->before + bytes_before(a, member, i, j),
           is_single(t->c->type) ? (const void *)singles : doubles, a->element);
}

/* Each part is from -1 to 1, and depends only on the seed and on the element's place. */
static struct ref_value drawn(const struct factor_case *c, enum factor_operand which,
                              int64_t member, int64_t i, int64_t j) {
    enum { STEPS = 1 << 30 };
    uint64_t random = hash_pair(hash_pair(hash_pair(hash_pair(c->seed, which), member), i), j);
    const double re = (double)random_between(&random, -STEPS, STEPS) / STEPS;
    const double im = (double)random_between(&random, -STEPS, STEPS) / STEPS;
    return (struct ref_value){re, is_complex(c->type) ? im : 0};
}

static struct ref_value times(double factor, struct ref_value x) {
    return (struct ref_value){factor * x.re, factor * x.im};
}

/* The size of A. Near underflow its elements are subnormal, and their reciprocals overflow, but not
 * in getri, whose result they are. */
static double scale_of(const struct factor_case *c) {
    const int highest = is_single(c->type) ? FLT_MAX_EXP : DBL_MAX_EXP;
    if (c->data == NEAR_OVERFLOW) return ldexp(1, highest - 10);
    if (c->data == NEAR_UNDERFLOW) return ldexp(1, (c->routine == GETRI ? 10 : -2) - highest);
    return 1;
}

/* Only getrf with pivots, and geqrf, cope with any matrix. The others get one near the identity. */
static struct ref_value ordinary_element(const struct factor_case *c, int64_t member, int64_t i,
                                         int64_t j) {
    struct ref_value x = drawn(c, OPERAND_A, member, i, j);
    const bool takes_any = c->routine == GEQRF || (c->routine == GETRF && c->has_pivots);
    if (!takes_any) x = times(0.25 / sqrt((double)larger(c->m, c->n)), x);
    if (!takes_any && i == j) x.re += 1;
    if (c->routine == POTRS)
        return times(sqrt(scale_of(c)), (struct ref_value){x.re, i == j ? 0 : x.im});
    const bool is_multiplier = (c->routine == GETRS || c->routine == GETRI) && i > j;
    return is_multiplier ? x : times(scale_of(c), x);
}

/* Two places fail, so that the info has to be the first. */
static bool fails_at(const struct factor_case *c, int64_t i, int64_t j) {
    const int64_t k = c->routine == GELS && c->m < c->n ? i : j;
    if (k != failing_column(c) && k != failing_column(c) + 2) return false;
    return c->routine == GETRF || c->routine == GEQRF || c->routine == GELS || i == j;
}

static struct ref_value element_of_a(const struct factor_case *c, int64_t member, int64_t i,
                                     int64_t j) {
    const struct ref_value x = ordinary_element(c, member, i, j);
    const uint64_t chance = hash_pair(hash_pair(c->seed, i), j) % 8;
    switch (data_of_member(c, member)) {
    case WITH_TIES:
        if (c->routine != GETRF || !c->has_pivots || j > 0 || chance > 3) return x;
        if (chance < 2 && is_complex(c->type)) return (struct ref_value){-2, 2};
        return (struct ref_value){chance % 2 ? 4 : -4, 0};
    case SINGULAR: return fails_at(c, i, j) ? (struct ref_value){0, 0} : x;
    case ALL_ZERO: return (struct ref_value){0, 0};
    case POISONED: return chance > 1 ? x : (struct ref_value){chance ? NAN : INFINITY, x.im};
    default: return x;
    }
}

static void fill_a(const struct factor_trial *t, int64_t member) {
    const struct factor_case *c = t->c;
    const bool has_half = c->routine == POTRF || c->routine == POTRS;
    for (int64_t j = 0; j < c->n; j++) {
        for (int64_t i = 0; i < c->m; i++) {
            if (has_half && (c->uplo == TSR_LOWER ? i < j : i > j)) continue;
            struct ref_value x = element_of_a(c, member, i, j);
            if (c->routine == POTRF && i == j) x.im = NAN;
            store(t, OPERAND_A, member, i, j, x);
        }
    }
}

/* B's size differs from A's, so that gels has to scale the two apart. */
static double scale_of_b(const struct factor_case *c) {
    if (c->routine != GELS || scale_of(c) == 1) return scale_of(c);
    return ldexp(scale_of(c), c->data == NEAR_OVERFLOW ? -6 : 6);
}

/* The least solution is the one in the range of op(A)^H. */
void least_solution(const struct factor_trial *t, int64_t member, int64_t side) {
    const struct factor_case *c = t->c;
    const struct ref_matrix adjoint =
        ref_op(c->trans == TSR_NO_TRANS ? TSR_CONJ_TRANS : TSR_NO_TRANS,
               matrix_of(t, OPERAND_A, BEFORE, member));
    for (int64_t i = 0; i < adjoint.layout.columns; i++) {
        struct ref_value y = drawn(c, OPERAND_B, member, i, side);
        y.re += copysign(1, y.re); /* away from 0, so that a B near underflow keeps its digits */
        t->v.x[i] = ref_exactly(y);
    }
    ref_apply_matrix(&adjoint, t->v);
    const long double scale = (long double)scale_of_b(c) / scale_of(c) / scale_of(c);
    for (int64_t i = 0; i < adjoint.layout.rows; i++)
        t->v.x[i] = ref_complex_times((struct ref_sum){scale, 0, scale, 0}, t->v.x[i]);
}

static void fill_side(const struct factor_trial *t, int64_t member, int64_t side) {
    const struct factor_case *c = t->c;
    if (c->routine != GELS || minimises_residual(c)) {
        for (int64_t i = 0; i < larger(c->m, c->n); i++)
            store(t, OPERAND_B, member, i, side,
                  times(scale_of_b(c), drawn(c, OPERAND_B, member, i, side)));
        return;
    }
    const struct ref_matrix op_a = ref_op(c->trans, matrix_of(t, OPERAND_A, BEFORE, member));
    least_solution(t, member, side);
    ref_apply_matrix(&op_a, t->v);
    for (int64_t i = 0; i < op_a.layout.rows; i++)
        store(t, OPERAND_B, member, i, side,
              (struct ref_value){(double)t->v.x[i].re, (double)t->v.x[i].im});
}

static void fill_pivots(const struct factor_trial *t, int64_t member) {
    const struct batch_array *a = &t->arrays[OPERAND_PIVOTS];
    const int32_t wild[] = {0, -1, INT32_MIN, INT32_MAX, (int32_t)a->rows + 1};
    const bool is_poisoned = data_of_member(t->c, member) == POISONED;
    uint64_t random = hash_pair(t->c->seed, member);
    for (int64_t k = 0; k < a->rows; k++) {
        const int32_t pivot =
            is_poisoned ? PICK(&random, wild) : (int32_t)random_between(&random, k + 1, a->rows);
        memcpy(a->before + bytes_before(a, member, k, 0), &pivot, sizeof pivot);
    }
}

void make_operands(struct factor_trial *t) {
    const struct factor_case *c = t->c;
    lay_out(t);
    t->v.x = must_allocate(larger(c->m, c->n), sizeof *t->v.x);
    t->v.spare = must_allocate(larger(c->m, c->n), sizeof *t->v.x);
    for (int64_t member = 0; member < c->count; member++) {
        fill_a(t, member);
        for (int64_t side = 0; side < c->nrhs; side++) fill_side(t, member, side);
        if (c->has_pivots && c->routine != GETRF) fill_pivots(t, member);
    }
}

void free_operands_of(const struct factor_trial *t) {
    for (int which = 0; which < FACTOR_OPERANDS; which++) {
        free(t->arrays[which].before);
        free(t->arrays[which].after);
    }
    free(t->v.x);
    free(t->v.spare);
}
