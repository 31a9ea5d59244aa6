/* gemm and its batches in narrow types: every element on integers, and by the tiles' oracle on
 * other numbers. */
#include "reference/products.h"
#include "call.h"
#include "tile/product_oracle.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

static void draw_types(struct trial *t, struct ex_call *c) {
    static const tsr_type types[] = {TSR_F32,  TSR_F16,  TSR_BF16, TSR_I8,
                                     TSR_E4M3, TSR_E5M2, TSR_HIF8};
    c->compute_type = one_in(t, 5) ? TSR_I32 : one_in(t, 8) ? TSR_F16 : TSR_F32;
    do {
        for (enum ex_role role = EX_A; role <= EX_C; role++)
            c->type[role] = PICK(&t->random, types);
        if (one_in(t, 2)) c->type[EX_B] = c->type[EX_A];
        if (one_in(t, 3)) c->type[EX_C] = TSR_F32;
    } while (c->type[EX_A] == TSR_F32 && c->type[EX_B] == TSR_F32 && c->type[EX_C] == TSR_F32);
    c->type[EX_ALPHA] = c->compute_type;
    if (c->compute_type == TSR_F32) return;
    c->type[EX_C] = c->compute_type;
    c->type[EX_A] = c->type[EX_B] = c->compute_type == TSR_I32 ? TSR_I8 : TSR_F16;
}

static bool draw_sizes(struct trial *t, struct ex_call *c) {
    static const int64_t shapes[][3] = {{20, 20, 20},  {20, 20, 20}, {70, 70, 70},  {4, 140, 600},
                                        {140, 4, 600}, {8, 8, 1300}, {150, 150, 40}};
    const int64_t *most = PICK(&t->random, shapes);
    c->m = draw_size(t, most[0]);
    c->n = draw_size(t, most[1]);
    c->k = one_in(t, 15) ? 0 : draw_size(t, most[2]);
    c->count = c->routine == EX_GEMM ? 1 : draw(t, 1, most[2] == 20 && one_in(t, 3) ? 40 : 5);
    c->trans[0] = draw(t, TSR_NO_TRANS, TSR_CONJ_TRANS);
    c->trans[1] = draw(t, TSR_NO_TRANS, TSR_CONJ_TRANS);
    return is_affordable(t, c->count * (c->m + 8) * (c->n + 8) * (c->k + 8));
}

/* op(X), of one member. */
static struct matrix member_of(const struct ex_call *c, const struct buffer *b, enum ex_role role,
                               int64_t member) {
    const int64_t rows = role == EX_B ? c->k : c->m, cols = role == EX_A ? c->k : c->n;
    const int64_t at = b[role].offset + member * c->stride[role];
    char *start = b[role].row.cols
                      ? (char *)b[role].row.tile.data + at * ref_formats[c->type[role]].bits / 8
                      : NULL;
    const tsr_layout layout = role != EX_C && c->trans[role] ? TSR_ND : TSR_DN;
    return (struct matrix){
        {start, c->type[role], layout, rows, cols, c->step[role]}, 0, 0, rows, cols};
}

/* The members follow each other or interleave, in either direction, or are all one input. */
static void draw_buffer(struct trial *t, struct ex_call *c, struct buffer *b, enum ex_role role) {
    const struct matrix m = member_of(c, b, role, 0);
    const int64_t run = ref_least_pitch(&m.tile), runs = m.tile.layout == TSR_DN ? m.cols : m.rows;
    const int64_t padding = t->is_round ? 16 * draw(t, 0, 1) : draw(t, 0, 2);
    const bool interleaves = one_in(t, 4);
    c->step[role] = larger(run * (interleaves ? c->count : 1) + padding, 1);
    const bool is_shared = role != EX_C && one_in(t, 4);
    int64_t stride = 0;
    if (!is_shared) stride = interleaves ? run : c->step[role] * runs + (one_in(t, 3) ? 1 : 0);
    c->stride[role] = one_in(t, 4) ? -stride : stride;
    if (run == 0 || runs == 0) return;
    b[role] =
        new_buffer(t, c->type[role], (c->count - 1) * stride + (runs - 1) * c->step[role] + run);
    if (c->stride[role] < 0) b[role].offset = (c->count - 1) * stride;
}

static void draw_numbers(struct trial *t, const struct ex_call *c, const struct buffer *b,
                         enum ex_role role, bool is_exact) {
    const tsr_type type = c->type[role];
    uint32_t palette[256];
    for (int64_t i = 0; i < COUNT(palette); i++) {
        const double x =
            is_exact ? (double)draw(t, -3, 3) : ldexp((double)draw(t, -4095, 4095), -10);
        palette[i] = c->compute_type == TSR_I32
                         ? draw(t, 0, ((int64_t)1 << ref_formats[type].bits) - 1)
                         : ref_code_of_value(type, x, TSR_OVERFLOW_SATURATE);
    }
    for (int64_t member = 0; member < c->count; member++) {
        const struct matrix m = member_of(c, b, role, member);
        for (int64_t at = 0; at < m.rows * m.cols; at++)
            set_code(&m, at % m.rows, at / m.rows,
                     palette[hash_pair(t->random + member, at) % 256]);
    }
}

static double draw_factor(struct trial *t, const struct ex_call *c, int64_t odds_of_zero) {
    static const double factors[] = {1, 1, -1, 2, -0.5, 3};
    if (one_in(t, odds_of_zero)) return 0;
    const double small = PICK(&t->random, factors);
    /* The least has the bits of the float -0. */
    if (c->compute_type != TSR_I32 || one_in(t, 2)) return small;
    return one_in(t, 4) ? INT32_MIN : (double)draw(t, INT32_MIN, INT32_MAX);
}

/* The first rows and columns, as doubles. */
static struct ref_matrix decoded(struct trial *t, const struct matrix *m, int64_t rows,
                                 int64_t cols) {
    double *values = trial_allocate(t, rows * cols, sizeof *values);
    for (int64_t j = 0; j < cols; j++)
        for (int64_t i = 0; i < rows; i++) values[i + j * rows] = value_at(m, i, j);
    return ref_general(REF_D, values, rows, cols, rows);
}

static bool matches_integers(struct trial *t, const struct ex_call *c, const struct tile_call *p,
                             const struct matrix *old, const struct buffer *b) {
    const double alpha = value_at(&b[EX_ALPHA].row, 0, 0), beta = value_at(&b[EX_BETA].row, 0, 0);
    const int64_t k = alpha == 0 ? 0 : c->k;
    const struct ref_matrix left = decoded(t, &p->operand[SRC], c->m, k);
    const struct ref_matrix right = decoded(t, &p->operand[FACTOR_B], k, c->n);
    for (int64_t j = 0; j < c->n; j++) {
        for (int64_t i = 0; i < c->m; i++) {
            const double sum = (double)ref_dot(&left, &right, i, j).re;
            const double kept = beta == 0 ? 0 : value_at(old, i, j);
            const uint32_t code =
                c->compute_type == TSR_I32
                    ? (uint32_t)((int64_t)alpha * (int64_t)sum + (int64_t)beta * (int64_t)kept)
                    : ref_code_of_value(old->tile.type, alpha * sum + beta * kept,
                                        TSR_OVERFLOW_TO_INF);
            const bool is_other_zero = ref_value_of_code(old->tile.type, code) == 0 &&
                                       value_at(&p->operand[DST], i, j) == 0;
            if (!is_other_zero && !expect_code(t, &p->operand[DST], i, j, code)) return false;
        }
    }
    return true;
}

/* Then puts the member's C back as it was. */
static bool check_member(struct trial *t, const struct ex_call *c, const struct buffer *b,
                         const struct buffer *before, int64_t member, bool is_exact) {
    const struct tile_call p = {MATMUL,
                                {[DST] = member_of(c, b, EX_C, member),
                                 [SRC] = member_of(c, b, EX_A, member),
                                 [FACTOR_B] = member_of(c, b, EX_B, member)},
                                .alpha = (float)value_at(&b[EX_ALPHA].row, 0, 0),
                                .beta = (float)value_at(&b[EX_BETA].row, 0, 0)};
    const struct matrix old = member_of(c, before, EX_C, member);
    const int allocations = t->allocations;
    const bool matches = is_exact ? matches_integers(t, c, &p, &old, b)
                                  : matches_oracle(t, &p, &old, false) &&
                                        (!t->target->is_cpu || matches_sgemm(t, &p, &old));
    while (t->allocations > allocations) free(t->allocation[--t->allocations]);
    copy_codes(&p.operand[DST], &old, 0, 0);
    return matches || add_to_problem(t, ", in member %" PRId64, member);
}

static void try_products(struct trial *t, enum ex_routine routine) {
    struct ex_call c = {.routine = routine};
    draw_types(t, &c);
    if (!draw_sizes(t, &c)) return;
    const double alpha = draw_factor(t, &c, 10), beta = draw_factor(t, &c, 3);
    const bool is_exact = one_in(t, 2) || c.compute_type == TSR_I32 || alpha == 0;
    struct buffer b[EX_ROLES] = {0};
    b[EX_ALPHA] = scalar_buffer(t, c.compute_type, alpha);
    b[EX_BETA] = scalar_buffer(t, c.compute_type, beta);
    for (enum ex_role role = EX_A; role <= EX_C; role++) {
        draw_buffer(t, &c, b, role);
        if (value_at(&b[role == EX_C ? EX_BETA : EX_ALPHA].row, 0, 0) != 0)
            draw_numbers(t, &c, b, role, is_exact);
    }
    if (alpha == 0 && one_in(t, 2)) b[EX_A] = b[EX_B] = (struct buffer){0};
    const struct buffer before[EX_ROLES] = {[EX_C] = copy_of(t, &b[EX_C])};

    if (!run_ex(t, call_ex, c, b, true)) return;
    add_to_digest(t, &b[EX_C]);
    for (int64_t member = 0; member < c.count; member++)
        if (!check_member(t, &c, b, before, member, is_exact)) return;
    if (!expect_buffer(t, &b[EX_C], &before[EX_C])) add_to_problem(t, ", between the results");
}

void try_mixed_gemm(struct trial *t) { try_products(t, EX_GEMM); }
void try_mixed_batch(struct trial *t) { try_products(t, EX_BATCH); }
void try_mixed_list(struct trial *t) { try_products(t, EX_LISTED); }
