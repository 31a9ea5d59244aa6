/* quantize and dequantize, against the formulas of OCP Microscaling. */
#include "suites.h"

#include <math.h>

enum { BLOCK = REF_SCALE_BLOCK, SCALE_BIAS = 127, NAN_SCALE = 0xff };

/* One block of a call: its place in the scales, and its elements. */
struct scaled_block {
    int64_t line, number, length;
    int64_t row, col, row_step, col_step;
};

static int64_t count_blocks(const struct tile_call *c) {
    return c->operand[SCALES].rows * c->operand[SCALES].cols;
}

static struct scaled_block block_at(const struct tile_call *c, int64_t index) {
    const int64_t line = index / c->operand[SCALES].cols, number = index % c->operand[SCALES].cols;
    const int64_t start = number * BLOCK;
    const struct matrix *m = &c->operand[SRC];
    if (c->axis == TSR_ALONG_ROWS)
        return (struct scaled_block){line, number, smaller(m->cols - start, BLOCK), line, start,
                                     0,    1};
    return (struct scaled_block){line, number, smaller(m->rows - start, BLOCK), start, line, 1, 0};
}

static bool draw_scaling(struct trial *t, struct tile_call *c) {
    static const tsr_type element_types[] = {TSR_E4M3, TSR_E5M2, TSR_E2M1};
    int64_t rows = 0, cols = 0;
    if (!draw_shape(t, &rows, &cols)) return false;
    const tsr_type elements = t->size == NIBBLES ? TSR_E2M1 : PICK(&t->random, element_types);
    const tsr_type values = c->routine == QUANTIZE ? draw_type(t, 2) : draw_output_type(t, 2);
    c->axis = draw(t, 0, 1);
    c->rule = draw(t, 0, 1);
    c->operand[DST] = draw_matrix(t, c->routine == QUANTIZE ? elements : values, rows, cols, false);
    c->operand[SRC] = draw_matrix(t, c->routine == QUANTIZE ? values : elements, rows, cols, false);
    const int64_t lines = c->axis == TSR_ALONG_ROWS ? rows : cols, length = rows + cols - lines;
    c->operand[SCALES] = draw_matrix(t, TSR_E8M0, lines, round_up(length, BLOCK) / BLOCK, false);
    return true;
}

/* Numbers of five bits and their neighbours are often ties, or at the edge between two scales. */
static void draw_block(struct trial *t, const struct matrix *m, struct scaled_block b) {
    enum { ZEROS, RANDOM_BITS, WITH_INF, WITH_NAN, SUBNORMAL, TINY, HUGE_NUMBERS, ONE_LARGE };
    const tsr_type type = m->tile.type;
    const int64_t kind = draw(t, 0, 15), odd_one = draw(t, 0, b.length - 1);
    if (kind == RANDOM_BITS) return;
    const int top = kind == HUGE_NUMBERS ? ilogb(ref_formats[type].largest)
                    : kind == SUBNORMAL  ? (int)draw(t, -149, -127)
                    : kind == TINY       ? (int)draw(t, -127, -108)
                                         : (int)draw(t, -4, type == TSR_I32 ? 30 : 8);
    const int64_t depth = 1 << draw(t, 0, 5);
    for (int64_t at = 0; at < b.length; at++) {
        const int below = at == odd_one ? 0 : (int)draw(t, kind == ONE_LARGE, depth);
        double value = kind == ZEROS ? 0 : ldexp((double)draw(t, 16, 31), top - 4 - below);
        if (at == odd_one && kind == WITH_INF) value = INFINITY;
        if (at == odd_one && kind == WITH_NAN) value = NAN;
        const tsr_overflow overflow = isinf(value) ? TSR_OVERFLOW_TO_INF : TSR_OVERFLOW_SATURATE;
        uint32_t code = ref_code_of_value(type, one_in(t, 2) ? value : -value, overflow);
        if (ref_formats[type].bits == 32 && isnormal(value) && code << 1) code += draw(t, -1, 1);
        set_code(m, b.row + at * b.row_step, b.col + at * b.col_step, code);
    }
}

/* Whether each element of dst is that of src times the factor. */
static bool is_scaled(struct trial *t, const struct tile_call *c, struct scaled_block b,
                      double factor) {
    const bool quantizes = c->routine == QUANTIZE;
    for (int64_t at = 0; at < b.length; at++) {
        const int64_t i = b.row + at * b.row_step, j = b.col + at * b.col_step;
        const uint32_t code =
            ref_code_of_value(c->operand[DST].tile.type, value_at(&c->operand[SRC], i, j) * factor,
                              quantizes ? TSR_OVERFLOW_SATURATE : c->overflow);
        if (!expect_code(t, &c->operand[DST], i, j, quantizes && isnan(factor) ? 0 : code))
            return false;
    }
    return true;
}

void try_quantize(struct trial *t) {
    struct tile_call c = draw_call(t, QUANTIZE);
    if (!draw_scaling(t, &c)) return;
    for (int64_t at = 0; at < count_blocks(&c); at++)
        draw_block(t, &c.operand[SRC], block_at(&c, at));
    if (!run_call(t, &c)) return;
    for (int64_t at = 0; at < count_blocks(&c); at++) {
        const struct scaled_block b = block_at(&c, at);
        const uint32_t scale = ref_scale_code(&c.operand[SRC].tile, c.axis, b.row, b.col,
                                              c.operand[DST].tile.type, c.rule);
        if (!expect_code(t, &c.operand[SCALES], b.line, b.number, scale) ||
            !is_scaled(t, &c, b, 1 / ref_value_of_code(TSR_E8M0, scale)))
            return;
    }
}

void try_dequantize(struct trial *t) {
    struct tile_call c = draw_call(t, DEQUANTIZE);
    if (!draw_scaling(t, &c)) return;
    for (int64_t at = 0; at < count_blocks(&c); at++) {
        static const uint32_t centres[] = {SCALE_BIAS, SCALE_BIAS, 4, NAN_SCALE - 4};
        const struct scaled_block b = block_at(&c, at);
        const uint32_t centre = PICK(&t->random, centres);
        if (!one_in(t, 4)) set_code(&c.operand[SCALES], b.line, b.number, centre + draw(t, -4, 4));
    }
    if (!run_call(t, &c)) return;
    for (int64_t at = 0; at < count_blocks(&c); at++) {
        const struct scaled_block b = block_at(&c, at);
        if (!is_scaled(t, &c, b, value_at(&c.operand[SCALES], b.line, b.number))) return;
    }
}
