/* insert, extract, copy and fill, on random layouts, types, pitches and offsets. */
#include "suites.h"

#include <inttypes.h>
#include <math.h>

static bool is_copy(struct trial *t, const struct matrix *to, const struct matrix *from) {
    for (int64_t i = 0; i < to->rows; i++)
        for (int64_t j = 0; j < to->cols; j++)
            if (code_at(to, i, j) != code_at(from, i, j))
                return reject(t, "element (%" PRId64 ", %" PRId64 ") is %#x, must be %#x", i, j,
                              code_at(to, i, j), code_at(from, i, j));
    return true;
}

static bool is_conversion(struct trial *t, const struct matrix *to, const struct matrix *from,
                          tsr_overflow overflow) {
    for (int64_t i = 0; i < to->rows; i++)
        for (int64_t j = 0; j < to->cols; j++) {
            const uint32_t code = ref_code_of_value(to->tile.type, value_at(from, i, j), overflow);
            if (!expect_code(t, to, i, j, code))
                return add_to_problem(t, ", from %#x = %.10g", code_at(from, i, j),
                                      value_at(from, i, j));
        }
    return true;
}

static bool check_way_back(struct trial *t, const struct tile_call *there) {
    const struct matrix *original = &there->operand[SRC];
    struct tile_call back = draw_call(t, EXTRACT);
    back.overflow = there->overflow;
    back.operand[SRC] = there->operand[DST];
    back.operand[DST] = draw_matrix(t, original->tile.type, original->rows, original->cols, false);
    if (!run_call(t, &back)) return false;
    for (int64_t i = 0; i < original->rows; i++)
        for (int64_t j = 0; j < original->cols; j++)
            if (!expect_code(t, &back.operand[DST], i, j, code_at(original, i, j))) return false;
    return true;
}

bool check_move(struct trial *t, const struct tile_call *call) {
    const struct matrix *to = &call->operand[DST], *from = &call->operand[SRC];
    const bool keeps_type = to->tile.type == from->tile.type;
    const bool widens = to->tile.type == TSR_F32 && from->tile.type != TSR_I32;
    const bool is_lossless = keeps_type || (widens && call->overflow == TSR_OVERFLOW_TO_INF);
    return run_call(t, call) &&
           (keeps_type ? is_copy(t, to, from) : is_conversion(t, to, from, call->overflow)) &&
           (!is_lossless || call->routine != INSERT || check_way_back(t, call));
}

/* Random bits in a wide type are nearly all out of a narrow one's range, so most are reined in. */
static void rein_in(const struct matrix *m) {
    const tsr_type type = m->tile.type;
    if (type != TSR_F32 && type != TSR_BF16 && type != TSR_I32) return;
    const int mantissa = ref_formats[type].mantissa;
    for (int64_t i = 0; i < m->rows; i++)
        for (int64_t j = 0; j < m->cols; j++) {
            const uint32_t code = code_at(m, i, j), exponent = code >> mantissa & 0xff;
            if (exponent < 32) continue;
            set_code(m, i, j,
                     type == TSR_I32 ? (uint32_t)((int32_t)code >> exponent % 32)
                                     : code ^ (exponent ^ (118 + exponent % 18)) << mantissa);
        }
}

void try_move(struct trial *t) {
    int64_t rows = 0, cols = 0;
    if (!draw_shape(t, &rows, &cols)) return;
    struct tile_call call = draw_call(t, draw(t, INSERT, COPY));
    const tsr_type to = draw_output_type(t, 4);
    const bool is_alike =
        t->size == BEYOND_CACHES ? t->index % 2 == 0 : one_in(t, 6); /* in type and layout */
    const tsr_type from = is_alike || one_in(t, 5) ? to : draw_type(t, 3);
    call.operand[DST] = draw_matrix(t, to, rows, cols, call.routine == INSERT);
    const tsr_layout layout =
        is_alike || one_in(t, 8) ? call.operand[DST].tile.layout : draw(t, 0, REF_TILE_LAYOUTS - 1);
    call.operand[SRC] = draw_matrix_in(t, layout, from, rows, cols, call.routine == EXTRACT);
    if (to != from) rein_in(&call.operand[SRC]);
    check_move(t, &call);
}

void try_fill(struct trial *t) {
    static const double values[] = {0, -0.0, 1, -1.5, 0.3, 5, -100, 1e6, -1e300, INFINITY, NAN};
    int64_t rows = 0, cols = 0;
    if (!draw_shape(t, &rows, &cols)) return;
    struct tile_call call = draw_call(t, FILL);
    call.value = PICK(&t->random, values);
    call.part = one_in(t, 3) ? TSR_FILL_BUFFER : TSR_FILL_VALID;
    const tsr_type type = draw_output_type(t, REF_FORMATS);
    struct matrix m = call.operand[DST] = draw_matrix(t, type, rows, cols, false);
    if (tsr_tile_bytes(&m.tile) != ref_tile_bytes(&m.tile))
        reject(t, "tsr_tile_bytes gives %" PRId64 ", must give %" PRId64, tsr_tile_bytes(&m.tile),
               ref_tile_bytes(&m.tile));
    if (!run_call(t, &call)) return;
    if (call.part == TSR_FILL_BUFFER) m = buffer_as_row(&m.tile);
    const uint32_t code = ref_code_of_value(type, call.value, TSR_OVERFLOW_TO_INF);
    for (int64_t i = 0; i < m.rows; i++)
        for (int64_t j = 0; j < m.cols; j++)
            if (!expect_code(t, &m, i, j, code)) return;
}
