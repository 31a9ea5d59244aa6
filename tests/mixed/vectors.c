/* Level 1 on f16 and bf16, against a model that takes one element after another. */
#include "reference/vectors.h"
#include "call.h"
#include "reference/products.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum numbers { INTEGERS, REALS, FAR_OUT /* all near one power of two */, ANY_CODES };

static bool draw_vectors(struct trial *t, struct ex_call *c) {
    static const int64_t steps[] = {1, 1, 1, 1, 1, 1, -1, 2, -3, 8, 0};
    c->type[EX_A] = c->type[EX_B] = draw(t, TSR_F16, TSR_BF16);
    c->type[EX_C] = c->type[EX_ALPHA] = one_in(t, 2) ? TSR_F32 : c->type[EX_A];
    if (t->size == LARGE)
        c->n = draw(t, 30000, one_in(t, 6) ? 2400000 : 200000);
    else if (one_in(t, 30))
        c->n = draw(t, -1, 0);
    else
        c->n = draw_size(t, one_in(t, 3) ? 9000 : 100);
    c->step[EX_A] = PICK(&t->random, steps);
    c->step[EX_B] = one_in(t, 2) ? c->step[EX_A] : PICK(&t->random, steps);
    if (c->n > 200000) c->step[EX_A] = c->step[EX_B] = 1;
    return is_affordable(t, c->n * WORK_OF_ELEMENT);
}

static int64_t extent_of(int64_t n, int64_t step) { return n > 0 ? (n - 1) * llabs(step) + 1 : 0; }

static int64_t place_of(const struct buffer *b, int64_t n, int64_t step, int64_t i) {
    return b->offset + (step < 0 ? i - (n - 1) : i) * step;
}

static float element(const struct ex_call *c, const struct buffer *b, enum ex_role role,
                     int64_t i) {
    return (float)value_at(&b[role].row, 0, place_of(&b[role], c->n, c->step[role], i));
}

static void store(const struct ex_call *c, const struct buffer *b, enum ex_role role, int64_t i,
                  double x) {
    set_code(&b[role].row, 0, place_of(&b[role], c->n, c->step[role], i),
             ref_code_of_value(c->type[role], x, TSR_OVERFLOW_TO_INF));
}

static void draw_numbers(struct trial *t, const struct ex_call *c, const struct buffer *b,
                         enum ex_role role, enum numbers numbers) {
    const tsr_type type = c->type[role];
    const int reach = type == TSR_F16 ? 15 : 127;
    const int shift = numbers == FAR_OUT ? (int)draw(t, -reach - 6, reach) : 0;
    uint32_t palette[256];
    for (int64_t i = 0; i < COUNT(palette); i++) {
        const double x = numbers == INTEGERS ? (double)draw(t, -2, 2)
                                             : ldexp((double)draw(t, -4095, 4095), shift - 12);
        palette[i] = numbers == ANY_CODES ? draw(t, 0, UINT16_MAX)
                                          : ref_code_of_value(type, x, TSR_OVERFLOW_SATURATE);
    }
    for (int64_t i = 0; i < c->n; i++)
        set_code(&b[role].row, 0, place_of(&b[role], c->n, c->step[role], i),
                 palette[hash_pair(t->random, i) % 256]);
}

static void draw_vector(struct trial *t, const struct ex_call *c, struct buffer *b,
                        enum ex_role role, enum numbers numbers) {
    b[role] = new_buffer(t, c->type[role], extent_of(c->n, c->step[role]));
    draw_numbers(t, c, b, role, numbers);
}

/* ---- Updates ---- */

/* x and y in one buffer: the same vector, two that interleave, or two that overlap. */
static void draw_neighbours(struct trial *t, const struct ex_call *c, struct buffer *b,
                            enum numbers numbers) {
    const int64_t x_at = draw(t, 0, 2), y_at = draw(t, 0, 2);
    b[EX_A] = b[EX_B] = new_buffer(
        t, c->type[EX_A],
        larger(x_at + extent_of(c->n, c->step[EX_A]), y_at + extent_of(c->n, c->step[EX_B])));
    b[EX_A].offset = x_at;
    b[EX_B].offset = y_at;
    draw_numbers(t, c, b, EX_A, numbers);
    draw_numbers(t, c, b, EX_B, numbers);
}

static void update_model(const struct ex_call *c, const struct buffer *b, bool fuses) {
    const float alpha = (float)value_at(&b[EX_ALPHA].row, 0, 0),
                s = (float)value_at(&b[EX_BETA].row, 0, 0);
    for (int64_t i = 0; i < c->n; i++) {
        if (c->routine == EX_SCAL) {
            if (c->step[EX_A] > 0) store(c, b, EX_A, i, alpha * element(c, b, EX_A, i));
            continue;
        }
        if (c->routine == EX_AXPY && alpha == 0) return;
        const float x = element(c, b, EX_A, i), y = element(c, b, EX_B, i);
        if (c->routine == EX_AXPY) {
            store(c, b, EX_B, i, fuses ? fmaf(alpha, x, y) : alpha * x + y);
        } else {
            store(c, b, EX_B, i, fuses ? fmaf(alpha, y, -s * x) : alpha * y - s * x);
            store(c, b, EX_A, i, fuses ? fmaf(alpha, x, s * y) : alpha * x + s * y);
        }
    }
}

void try_mixed_update(struct trial *t) {
    static const double factors[] = {0, 1, -1, 0.6, -0.8, 0.3333, 1.7, 3e-6};
    struct ex_call c = {.routine = draw(t, EX_AXPY, EX_ROT)};
    if (!draw_vectors(t, &c)) return;
    const enum numbers numbers = draw(t, REALS, ANY_CODES);
    const bool are_neighbours = c.routine != EX_SCAL && one_in(t, 4);
    struct buffer b[EX_ROLES] = {0};
    if (are_neighbours) {
        draw_neighbours(t, &c, b, numbers);
    } else {
        draw_vector(t, &c, b, EX_A, numbers);
        if (c.routine != EX_SCAL) draw_vector(t, &c, b, EX_B, numbers);
    }
    b[EX_ALPHA] = scalar_buffer(t, c.type[EX_ALPHA], PICK(&t->random, factors));
    b[EX_BETA] = scalar_buffer(t, c.type[EX_ALPHA], PICK(&t->random, factors));
    if (c.routine == EX_AXPY && value_at(&b[EX_ALPHA].row, 0, 0) == 0 && one_in(t, 2))
        b[EX_A] = (struct buffer){0};

    struct buffer model[] = {copy_of(t, &b[EX_A]), copy_of(t, &b[EX_B]), b[EX_C], b[EX_ALPHA],
                             b[EX_BETA]};
    if (are_neighbours && b[EX_A].row.cols) model[EX_A].row = model[EX_B].row;
    update_model(&c, model, !t->target->is_cpu || strcmp(tsr_isa(), "nofma") != 0);
    const bool may_grow = are_neighbours || c.step[EX_A] == 0 || c.step[EX_B] == 0;
    if (run_ex(t, call_ex, c, b, numbers == REALS && !may_grow) &&
        expect_buffer(t, &b[EX_A], &model[EX_A]))
        expect_buffer(t, &b[EX_B], &model[EX_B]);
}

/* ---- Sums ---- */

static struct ref_matrix decoded(struct trial *t, const struct ex_call *c, const struct buffer *b,
                                 enum ex_role role) {
    float *values = trial_allocate(t, c->n, sizeof *values);
    for (int64_t i = 0; i < c->n; i++) values[i] = element(c, b, role, i);
    return ref_vector(REF_S, values, larger(c->n, 0), 1);
}

static struct ref_sum expected_sum(struct trial *t, const struct ex_call *c,
                                   const struct buffer *b) {
    const struct ref_matrix x = decoded(t, c, b, EX_A);
    if (c->routine == EX_NRM2) return ref_norm(&x);
    const struct ref_matrix row = ref_transposed(x);
    const struct ref_matrix y = decoded(t, c, b, EX_B);
    return ref_dot(&row, &y, 0, 0);
}

static bool matches_sum(struct trial *t, const struct ex_call *c, const struct buffer *b,
                        bool is_exact) {
    const struct ref_sum sum = expected_sum(t, c, b);
    const double exact = (double)sum.re;
    /* A dot product has no chain of f32 with more than about 40 terms. */
    const double roundings = c->routine == EX_NRM2 ? 2 : 40;
    const double bound =
        is_exact || !isfinite(exact) ? 0 : roundings * FLT_EPSILON * (double)sum.size;
    const double result = value_at(&b[EX_C].row, 0, 0);
    if (ref_may_round_to(c->type[EX_C], TSR_OVERFLOW_TO_INF, exact - bound, exact + bound, result))
        return true;
    return reject(t, "the result is %.10g, must come from %.10g +- %.3g", result, exact, bound);
}

/* The same elements at other increments and addresses, on other threads. */
static bool repeats_bits(struct trial *t, const struct ex_call *c, const struct buffer *b) {
    struct ex_call other = *c;
    struct buffer moved[EX_ROLES] = {[EX_C] = new_buffer(t, c->type[EX_C], 1)};
    for (enum ex_role role = EX_A; role <= (c->routine == EX_NRM2 ? EX_A : EX_B); role++) {
        other.step[role] = c->step[role] == 1 ? -2 : 1;
        moved[role] = new_buffer(t, c->type[role], extent_of(c->n, other.step[role]));
        for (int64_t i = 0; i < c->n; i++)
            set_code(&moved[role].row, 0, place_of(&moved[role], c->n, other.step[role], i),
                     code_at(&b[role].row, 0, place_of(&b[role], c->n, c->step[role], i)));
    }
    return run_ex(t, call_ex, other, moved, false) &&
           (expect_buffer(t, &moved[EX_C], &b[EX_C]) ||
            add_to_problem(t, ", as at other increments"));
}

/* The dot product is just above a tie of the result's type, and nearer to it than f32 can tell. Its
 * least term lies far from the others, so that the two meet in double. */
static void try_sum_beside_tie(struct trial *t, tsr_type type) {
    enum { N = 5000 };
    const struct ex_call c = {EX_DOT, .n = N, .type = {type, type, type, type}, .step = {1, 1}};
    struct buffer b[EX_ROLES] = {new_buffer(t, type, N), new_buffer(t, type, N),
                                 new_buffer(t, type, 1)};
    for (int64_t i = 0; i < N; i++) {
        const double x = i < 2 ? 1 : i == N - 1 ? 0x1p-20 : 0;
        store(&c, b, EX_A, i, x);
        store(&c, b, EX_B, i, i == 1 ? ldexp(1, -ref_formats[type].mantissa - 1) : x);
    }
    if (run_ex(t, call_ex, c, b, true)) matches_sum(t, &c, b, true);
}

void try_mixed_sum(struct trial *t) {
    if (t->size == SMALL && t->index < 2) {
        try_sum_beside_tie(t, t->index ? TSR_BF16 : TSR_F16);
        return;
    }
    struct ex_call c = {.routine = one_in(t, 2) ? EX_NRM2 : draw(t, EX_DOT, EX_DOTC)};
    if (!draw_vectors(t, &c)) return;
    const bool spans_range = c.routine == EX_NRM2 || c.type[EX_A] == TSR_F16;
    const enum numbers numbers = draw(t, INTEGERS, spans_range ? ANY_CODES : REALS);
    struct buffer b[EX_ROLES] = {[EX_C] = new_buffer(t, c.type[EX_C], 1)};
    draw_vector(t, &c, b, EX_A, numbers);
    if (c.routine != EX_NRM2) draw_vector(t, &c, b, EX_B, numbers);
    const bool has_infinity = c.n > 0 && one_in(t, 12);
    if (has_infinity) store(&c, b, EX_A, draw(t, 0, c.n - 1), -INFINITY);

    if (!run_ex(t, call_ex, c, b, numbers <= REALS && !has_infinity)) return;
    add_to_digest(t, &b[EX_C]);
    if (matches_sum(t, &c, b, numbers == INTEGERS)) repeats_bits(t, &c, b);
}
