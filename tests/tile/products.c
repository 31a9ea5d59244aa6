/* Products over random shapes, layouts, types, scales and options. */
#include "product_oracle.h"
#include "suites.h"

#include <math.h>

enum numbers {
    INTEGERS,       /* so small that every step is exact */
    SPECIALS,       /* those, with a few Infs and NaNs */
    EXTREME_SCALES, /* those, with block scales near the ends of their range */
    REALS,          /* with full mantissas */
    GRADED,         /* those, with one factor near either end of f32's range */
    ANY_CODES,      /* every finite code of the narrow types */
    SPARSE,         /* those, with one factor mostly zero, so that no term hides another */
    LARGE_INTEGERS, /* i8 near its ends, for sums beyond 2^24 */
};

/* The number is multiplied by 2^shift. */
static uint32_t draw_code(struct trial *t, tsr_type type, enum numbers numbers, int shift) {
    if (numbers == LARGE_INTEGERS && type == TSR_I8) return draw(t, 0x80, 0x83);
    if (type == TSR_E8M0)
        return 127 + shift + (numbers < ANY_CODES ? draw(t, -1, 1) : draw(t, -8, 8));
    if (numbers < REALS)
        return ref_code_of_value(type, (double)draw(t, -3, 3), TSR_OVERFLOW_SATURATE);
    const bool is_integer = type == TSR_I8 || type == TSR_I32;
    if (numbers >= ANY_CODES ? type != TSR_F32 && type != TSR_BF16 : is_integer && !shift) {
        const uint32_t code = draw(t, 0, ((int64_t)1 << ref_formats[type].bits) - 1);
        return isfinite(ref_value_of_code(type, code)) ? code : 0;
    }
    const double real = ldexp((double)draw(t, -INT32_MAX, INT32_MAX), shift - 29);
    return ref_code_of_value(type, real, TSR_OVERFLOW_SATURATE);
}

static void fill_with_nan(const struct matrix *m) {
    const uint32_t nan = ref_formats[m->tile.type].nan;
    const struct matrix all = buffer_as_row(&m->tile);
    for (int64_t at = 0; at < all.cols && nan; at++) set_code(&all, 0, at, nan);
}

/* Fills the region from a palette of codes, and the padding with NaN. */
static void draw_numbers(struct trial *t, const struct matrix *m, enum numbers numbers, int shift) {
    const struct ref_format *f = &ref_formats[m->tile.type];
    uint32_t palette[1024];
    const int64_t count = smaller(m->rows * m->cols, COUNT(palette));
    for (int64_t i = 0; i < count; i++) palette[i] = draw_code(t, m->tile.type, numbers, shift);
    fill_with_nan(m);
    const uint64_t seed = draw(t, 0, INT32_MAX);
    for (int64_t i = 0; i < m->rows; i++)
        for (int64_t j = 0; j < m->cols; j++)
            set_code(m, i, j, palette[(hash_pair(seed, i * m->cols + j) >> 32) * count >> 32]);
    for (int64_t left = numbers == SPECIALS && count ? draw(t, 0, 2) : 0; left > 0; left--) {
        const int64_t at = draw(t, 0, m->rows * m->cols - 1);
        const double special = one_in(t, 2) ? NAN : INFINITY;
        const double value = one_in(t, 2) ? special : -special;
        uint32_t code = ref_code_of_value(m->tile.type, value, TSR_OVERFLOW_TO_INF);
        if (isnan(value) && f->nan > f->inf && f->inf && m->tile.type != TSR_HIF8)
            code = f->inf + (one_in(t, 2) ? 1 : (1 << f->mantissa) - 1);
        if (f->nan) set_code(m, at / m->cols, at % m->cols, code);
    }
}

static void thin_out(struct trial *t, const struct matrix *m, int64_t k) {
    for (int64_t at = 0; at < m->rows * m->cols && m->tile.type != TSR_E8M0; at++)
        if (!one_in(t, k / 2 + 1)) set_code(m, at / m->cols, at % m->cols, 0);
}

struct sizes {
    int64_t m, n, k;
};

static struct sizes draw_sizes(struct trial *t) {
    static const struct sizes small[] = {{20, 40, 40}, {70, 70, 70}, {12, 140, 300}};
    static const struct sizes skinny[] = {
        {8, 40, 4400}, {4, 300, 600}, {8, 200, 1100}, {4, 1100, 300}, {20, 140, 700}};
    static const struct sizes large[] = {{300, 300, 600}, {520, 520, 130}, {40, 4400, 300},
                                         {60, 60, 5000},  {4, 2200, 1100}, {140, 1100, 560},
                                         {1700, 1700, 20}};
    const struct sizes most = t->size == LARGE    ? PICK(&t->random, large)
                              : t->size == SKINNY ? PICK(&t->random, skinny)
                                                  : PICK(&t->random, small);
    struct sizes s = {most.m, most.n, most.k};
    int64_t *each[] = {&s.m, &s.n, &s.k};
    for (int i = 0; i < 3; i++) {
        const int64_t least = t->size == LARGE && *each[i] > 8 ? *each[i] / 128 * 64 : 0;
        *each[i] = t->size == SMALL && one_in(t, 40) ? 0 : least + draw_size(t, *each[i] - least);
    }
    return one_in(t, 3) ? (struct sizes){s.n, s.m, s.k} : s;
}

static struct matrix draw_row(struct trial *t, int64_t n, enum numbers numbers) {
    const struct matrix row = draw_matrix_in(t, TSR_ND, TSR_F32, 1, n, false);
    draw_numbers(t, &row, numbers < REALS ? INTEGERS : REALS, 0);
    return row;
}

/* f32 is most often in a plain layout. */
static struct matrix draw_operand(struct trial *t, tsr_type type, int64_t rows, int64_t cols,
                                  bool inside) {
    if (type != TSR_F32 || one_in(t, 2)) return draw_matrix(t, type, rows, cols, inside);
    return draw_matrix_in(t, one_in(t, 3) ? TSR_DN : TSR_ND, type, rows, cols, inside);
}

static void draw_factors(struct trial *t, struct tile_call *c, struct sizes s,
                         enum numbers numbers) {
    static const tsr_type weights[] = {TSR_F16, TSR_BF16, TSR_I8, TSR_E4M3, TSR_E2M1};
    const bool in_i8 = numbers == LARGE_INTEGERS || (numbers != GRADED && one_in(t, 12));
    const tsr_type of_more = in_i8          ? TSR_I8
                             : one_in(t, 3) ? PICK(&t->random, weights)
                                            : draw_type(t, 8);
    tsr_type of_fewer = in_i8 || one_in(t, 4) ? of_more : draw_type(t, 2);
    if (numbers == GRADED && of_fewer != TSR_BF16) of_fewer = TSR_F32;
    struct matrix *a = &c->operand[SRC], *b = &c->operand[FACTOR_B];
    struct matrix *fewer = s.m <= s.n ? a : b, *more = s.m <= s.n ? b : a;
    *a = draw_operand(t, a == more ? of_more : of_fewer, s.m, s.k, false);
    *b = draw_operand(t, b == more ? of_more : of_fewer, s.k, s.n, false);
    const int shift = numbers != GRADED ? 0 : one_in(t, 2) ? 123 : -128;
    draw_numbers(t, fewer, numbers, shift);
    draw_numbers(t, more, numbers, shift > 0 ? -10 : 0);
    if (numbers == SPARSE) thin_out(t, fewer, s.k);
}

/* Extreme scales on both factors cancel. One alone may reach the least, which is subnormal. */
static void draw_scales(struct trial *t, struct tile_call *c, struct sizes s,
                        enum numbers numbers) {
    const int64_t which = numbers == EXTREME_SCALES || one_in(t, 3) ? draw(t, 1, 3) : 0;
    int shift = numbers != EXTREME_SCALES ? 0 : one_in(t, 2) ? 100 : which == 3 ? -100 : -126;
    for (int side = 0; side < 2; side++) {
        if (!(which >> side & 1)) continue;
        struct matrix *scales = &c->operand[side ? SCALES_OF_B : SCALES];
        *scales = draw_matrix(t, TSR_E8M0, side ? s.n : s.m, round_up(s.k, 32) / 32, false);
        draw_numbers(t, scales, numbers, shift);
        shift = -shift;
    }
}

static void draw_options(struct trial *t, struct tile_call *c, int64_t n, enum numbers numbers) {
    static const float alphas[] = {1, 1, 1, 1, 1, 1, -1, 2, -0.5F, 3, 0};
    static const float betas[] = {0, 0, 0, 1, 1, -2, 0.5F};
    c->alpha = PICK(&t->random, alphas);
    c->beta = PICK(&t->random, betas);
    if (numbers >= REALS && c->alpha != 1) c->alpha *= 0.37F;
    if (numbers >= REALS && c->beta != 1) c->beta *= 0.83F;
    c->activation = one_in(t, 4) ? TSR_RELU : TSR_NO_ACTIVATION;
    if (one_in(t, 4)) c->operand[COLUMN_SCALES] = draw_row(t, n, numbers);
    if (one_in(t, 3)) c->operand[BIAS] = draw_row(t, n, numbers);
    c->has_special_values = numbers == SPECIALS;
    if (numbers == EXTREME_SCALES || numbers == GRADED || sums_in_integers(c))
        c->mode = MODE_NEAREST;
}

/* A part of an operand, if that is present, as an operand of its own. */
static struct matrix cut(struct trial *t, const struct matrix *m, int64_t row, int64_t col,
                         int64_t rows, int64_t cols, bool inside) {
    if (!m->tile.data) return *m;
    const bool is_plain_row = m->tile.type == TSR_F32 && m->rows == 1;
    const struct matrix part = is_plain_row ? draw_matrix_in(t, TSR_ND, TSR_F32, 1, cols, inside)
                                            : draw_matrix(t, m->tile.type, rows, cols, inside);
    copy_codes(&part, m, row, col);
    return part;
}

/* Some of the rows and columns alone, in other layouts and on other threads, keep their bits. */
static bool matches_part(struct trial *t, const struct tile_call *whole, const struct matrix *old) {
    int64_t size[] = {old->rows, old->cols}, first[] = {0, 0};
    if (size[0] == 0 || size[1] == 0) return true;
    for (int axis = 0; axis < 2; axis++) {
        if (one_in(t, 2)) continue;
        const int64_t all = size[axis];
        size[axis] = draw(t, 1, one_in(t, 2) ? smaller(all, 4) : all);
        first[axis] = draw(t, 0, all - size[axis]);
    }
    const struct matrix *of = whole->operand;
    const int64_t m = size[0], n = size[1], k = of[SRC].cols, row = first[0], col = first[1];
    struct tile_call c = *whole;
    c.threads = whole->threads % 3 + 1;
    c.operand[DST] = cut(t, old, row, col, m, n, true);
    c.operand[SRC] = cut(t, &of[SRC], row, 0, m, k, false);
    c.operand[FACTOR_B] = cut(t, &of[FACTOR_B], 0, col, k, n, false);
    c.operand[SCALES] = cut(t, &of[SCALES], row, 0, m, of[SCALES].cols, false);
    c.operand[SCALES_OF_B] = cut(t, &of[SCALES_OF_B], col, 0, n, of[SCALES_OF_B].cols, false);
    c.operand[COLUMN_SCALES] = cut(t, &of[COLUMN_SCALES], 0, col, 1, n, false);
    c.operand[BIAS] = cut(t, &of[BIAS], 0, col, 1, n, false);
    if (!run_call(t, &c)) return false;
    for (int64_t i = 0; i < m; i++)
        for (int64_t j = 0; j < n; j++)
            if (!expect_code(t, &c.operand[DST], i, j, code_at(&of[DST], row + i, col + j)))
                return add_to_problem(t, ", as in the call of which this is a part");
    return true;
}

static uint64_t digest_of(const struct matrix *m) {
    uint64_t digest = 0;
    for (int64_t i = 0; i < m->rows; i++)
        for (int64_t j = 0; j < m->cols; j++)
            digest = hash_pair(digest, isnan(value_at(m, i, j)) ? UINT64_MAX : code_at(m, i, j));
    return digest;
}

void try_product(struct trial *t) {
    static const enum numbers kinds[] = {INTEGERS,       INTEGERS,  INTEGERS, SPECIALS,
                                         EXTREME_SCALES, REALS,     REALS,    REALS,
                                         GRADED,         ANY_CODES, SPARSE,   LARGE_INTEGERS};
    enum numbers numbers = PICK(&t->random, kinds);
    if (t->wants_digest && numbers == INTEGERS) numbers = REALS;
    struct sizes s = draw_sizes(t);
    if (numbers == LARGE_INTEGERS && s.m * s.n < 2000) s.k += 1100;
    const int64_t elements = s.m * s.k + s.k * s.n + s.m * s.n;
    if (!is_affordable(t, s.m * s.n * s.k + elements * WORK_OF_ELEMENT)) return;

    struct tile_call c = draw_call(t, MATMUL);
    draw_factors(t, &c, s, numbers);
    if (numbers != LARGE_INTEGERS && numbers != GRADED) draw_scales(t, &c, s, numbers);
    draw_options(t, &c, s.n, numbers);
    const tsr_type usual = sums_in_integers(&c) && !one_in(t, 3) ? TSR_I32 : TSR_F32;
    struct matrix *result = &c.operand[DST];
    *result = draw_operand(
        t, t->size == NIBBLES || one_in(t, 3) ? draw_output_type(t, REF_FORMATS) : usual, s.m, s.n,
        true);
    if (c.beta == 0)
        fill_with_nan(result);
    else
        draw_numbers(t, result, numbers, 0);
    const struct matrix old = cut(t, result, 0, 0, s.m, s.n, false);

    if (!run_call(t, &c)) return;
    if (t->wants_digest)
        t->digest = digest_of(result);
    else if (matches_oracle(t, &c, &old, numbers <= SPECIALS) && t->target->is_cpu &&
             matches_sgemm(t, &c, &old))
        matches_part(t, &c, &old);
}

/* A sum of i8 products plus the bias lies just above a tie of C's type, and nearer to it than f32
 * can tell. Or C is f32, and the result is too large for it. */
static void try_integer_ending(struct trial *t, tsr_type type) {
    const double tie = type == TSR_I8 ? 2.5 : 1 + ldexp(1, -ref_formats[type].mantissa - 1);
    struct tile_call c = draw_call(t, MATMUL);
    c.alpha = type == TSR_F32 ? 0x1p127F : (float)(tie / 4);
    c.overflow = TSR_OVERFLOW_SATURATE;
    c.has_special_values = type == TSR_F32;
    c.operand[SRC] = c.operand[FACTOR_B] = draw_matrix(t, TSR_I8, 1, 1, false);
    c.operand[BIAS] = draw_matrix_in(t, TSR_ND, TSR_F32, 1, 1, false);
    c.operand[DST] = draw_matrix(t, type, 1, 1, true);
    set_code(&c.operand[SRC], 0, 0, 2);
    set_code(&c.operand[BIAS], 0, 0, ref_code_of_value(TSR_F32, 0x1p-40, c.overflow));
    if (run_call(t, &c))
        expect_code(t, &c.operand[DST], 0, 0,
                    ref_code_of_value(type, 4.0 * c.alpha + 0x1p-40, c.overflow));
}

/* What the draws seldom meet. A's numbers, and B's scales if it has any, are times a power of 2. */
void try_rare_product(struct trial *t) {
    static const struct rare_product {
        struct sizes sizes;
        tsr_type type_of_b;
        tsr_layout layout_of_b;
        int power_of_a, power_of_scales;
    } cases[] = {
        {{3, 520, 270}, TSR_F32, TSR_DN, 0, 0},    /* f32 that does not go as sgemm does */
        {{520, 8, 270}, TSR_F32, TSR_ND, 0, 0},    /* the same, transposed */
        {{2, 70, 4400}, TSR_BF16, TSR_NZ, 0, 0},   /* A is decoded more than once */
        {{2, 70, 4400}, TSR_E2M1, TSR_DN, 0, 1},   /* and so are the scales */
        {{1540, 1540, 2}, TSR_F16, TSR_NZ, 0, 0},  /* patches in both directions */
        {{2, 70, 12}, TSR_E4M3, TSR_NZ, 119, 0},   /* 256 times A would overflow */
        {{2, 70, 40}, TSR_E4M3, TSR_NZ, -20, 121}, /* and 256 times a scale */
    };
    static const tsr_type endings[] = {TSR_F32, TSR_F16, TSR_BF16, TSR_I8, TSR_E4M3, TSR_E2M1};
    _Static_assert(COUNT(cases) + COUNT(endings) == RARE_PRODUCTS, "each must be run");
    if (t->index >= COUNT(cases)) {
        try_integer_ending(t, endings[t->index - COUNT(cases)]);
        return;
    }
    const struct rare_product *p = &cases[t->index];
    const struct sizes s = p->sizes;
    const int64_t elements = s.m * s.k + s.k * s.n + s.m * s.n;
    if (!is_affordable(t, s.m * s.n * s.k + elements * WORK_OF_ELEMENT)) return;
    struct tile_call c = draw_call(t, MATMUL);
    c.alpha = 1;
    c.operand[SRC] = draw_matrix_in(t, TSR_ND, TSR_F32, s.m, s.k, false);
    c.operand[FACTOR_B] = draw_matrix_in(t, p->layout_of_b, p->type_of_b, s.k, s.n, false);
    c.operand[DST] = draw_matrix_in(t, TSR_ND, TSR_F32, s.m, s.n, true);
    draw_numbers(t, &c.operand[SRC], REALS, p->power_of_a);
    draw_numbers(t, &c.operand[FACTOR_B], REALS, 0);
    if (p->power_of_scales) {
        c.operand[SCALES_OF_B] = draw_matrix(t, TSR_E8M0, s.n, round_up(s.k, 32) / 32, false);
        draw_numbers(t, &c.operand[SCALES_OF_B], INTEGERS, p->power_of_scales);
    }
    const struct matrix old = c.operand[DST]; /* which is not read, as beta is 0 */
    if (!run_call(t, &c)) return;
    if (t->wants_digest)
        t->digest = digest_of(&c.operand[DST]);
    else if (matches_oracle(t, &c, &old, false) && t->target->is_cpu)
        matches_sgemm(t, &c, &old);
}
