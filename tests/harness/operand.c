#include "operand.h"

#include "must.h"

#include <string.h>

static struct layout vector_layout(int64_t n, int64_t inc) {
    return (struct layout){.rows = n, .stride = inc, .places = ref_vector_layout(n, inc)};
}

static struct ref_layout column_major(struct shape s, enum storage storage, tsr_uplo uplo,
                                      int64_t ld) {
    if (storage == BAND) return ref_band_layout(s.rows, s.columns, s.below, s.above, ld);
    if (storage == DIAGONALS)
        return ref_diagonal_major_layout(s.rows, s.columns, s.below, s.above, ld);
    if (storage == PACKED) return ref_packed_layout(s.rows, uplo);
    struct ref_layout full = ref_full_layout(s.rows, s.columns, ld);
    full.above = s.above;
    full.below = s.below;
    return full;
}

/* A matrix is stored by rows as its transpose is stored by columns. */
static struct layout matrix_layout(const struct test_case *c, enum role role, int64_t pad) {
    const bool by_rows = c->entrance == CBLAS_ROWS;
    const struct shape given = shape_of(c, role);
    const struct shape flipped = {given.columns, given.rows, given.below, given.above};
    const struct shape s = by_rows ? flipped : given;
    const tsr_uplo uplo = (c->uplo == TSR_UPPER) != by_rows ? TSR_UPPER : TSR_LOWER;
    const enum storage storage = traits_of(c)->storage;
    const int64_t ld = padded(storage == BAND ? s.above + s.below + 1 : larger(s.rows, 1), pad);
    struct ref_layout places = column_major(s, storage, uplo, ld);
    if (by_rows) places = ref_transposed_layout(places);
    if (has_unit_diagonal(c, role) && c->uplo == TSR_UPPER) places.below = -1;
    if (has_unit_diagonal(c, role) && c->uplo != TSR_UPPER) places.above = -1;
    return (struct layout){.rows = given.rows, .stride = ld, .places = places};
}

bool is_separate_input(const struct test_case *c, enum role role) {
    if (role == ROLE_Y) return takes(c, 'Y') && c->incz != 0;
    return role == ROLE_A || (role == ROLE_X && takes(c, 'X'));
}

/* The input whose place the output takes, or ROLE_OUT if there is none. */
static enum role overwritten_role(const struct test_case *c) {
    if (traits_of(c)->triangular) return traits_of(c)->into ? ROLE_OUT : ROLE_X;
    return is_separate_input(c, ROLE_Y) ? ROLE_OUT : ROLE_Y;
}

struct layout layout_of(const struct test_case *c, enum role role) {
    if (role == ROLE_OUT) role = overwritten_role(c);
    const int64_t pads[ROLES] = {c->pad_a, c->pad_b, c->pad_c, c->pad_c};
    if (traits_of(c)->level3) return matrix_layout(c, role, pads[role]);
    if (role == matrix_role(c)) return matrix_layout(c, role, c->pad_a);
    const int64_t n = shape_of(c, role).rows;
    if (role == (is_update(c) ? ROLE_A : ROLE_X)) return vector_layout(n, c->incx);
    return vector_layout(n, role == ROLE_OUT && takes(c, 'Y') ? c->incz : c->incy);
}

void operand_fill(const struct test_case *c, enum role role, char *base, int64_t skipped) {
    struct ref_layout l = layout_of(c, role).places;
    if (role == ROLE_OUT && overwritten_role(c) == ROLE_X && !has_product(c)) return;
    if (role == ROLE_OUT) role = overwritten_role(c);
    if (role == ROLE_OUT || (role == ROLE_Y && is_zero(beta_value(c)) && !returns_at_once(c)))
        return;
    const bool real_diagonal = has_real_diagonal(c, role);
    const bool by_rows = c->entrance == CBLAS_ROWS && l.columns > 1;
    if (by_rows) l = ref_transposed_layout(l); /* to go through memory in order */
    const int64_t size = element_bytes(c->type);
    for (int64_t j = 0; j < l.columns; j++) {
        const int64_t last = ref_last_row(&l, j), top = ref_position(&l, 0, j) - skipped;
        for (int64_t i = ref_first_row(&l, j); i <= last; i++)
            value_store(c->type, input_value(c, role, by_rows ? j : i, by_rows ? i : j),
                        real_diagonal && i == j, base + (top + i * l.row_step) * size);
    }
}

struct value *output_read(const struct test_case *c, const char *base, int64_t skipped) {
    const struct ref_layout l = layout_of(c, ROLE_OUT).places;
    struct value *result = must_allocate(l.rows * l.columns, sizeof *result);
    for (int64_t j = 0; j < l.columns; j++)
        for (int64_t i = ref_first_row(&l, j); i <= ref_last_row(&l, j); i++)
            result[i + j * l.rows] = value_load(c->type, base + (ref_position(&l, i, j) - skipped) *
                                                                    element_bytes(c->type));
    return result;
}

struct image image_make(const struct test_case *c, enum role role) {
    const struct ref_layout l = layout_of(c, role).places;
    int64_t first = INT64_MAX, last = -1;
    for (int64_t j = 0; j < l.columns; j++) {
        if (ref_first_row(&l, j) > ref_last_row(&l, j)) continue;
        const int64_t top = ref_position(&l, ref_first_row(&l, j), j);
        const int64_t bottom = ref_position(&l, ref_last_row(&l, j), j);
        first = smaller(first, smaller(top, bottom));
        last = larger(last, larger(top, bottom));
    }
    if (last < 0) first = 0;
    struct image image = {.extent = (last + 1 - first) * element_bytes(c->type), .skipped = first};
    image.bytes = must_allocate(image.extent + 2 * IMAGE_MARGIN, 1);
    fill_with_nans(c->type, c->seed % 4 == 3 ? QUIET : SIGNALLING, image.bytes,
                   image.extent + 2 * IMAGE_MARGIN);
    operand_fill(c, role, image.bytes + IMAGE_MARGIN, first);
    return image;
}

bool only_output_changed(const struct test_case *c, const struct image *before, char *after) {
    struct ref_layout l = layout_of(c, ROLE_OUT).places;
    if (c->entrance == CBLAS_ROWS && l.columns > 1) l = ref_transposed_layout(l);
    const int64_t size = element_bytes(c->type);
    for (int64_t j = 0; j < l.columns; j++) {
        const int64_t last = ref_last_row(&l, j);
        const int64_t run = l.row_step == 1 ? last + 1 - ref_first_row(&l, j) : 1;
        for (int64_t i = ref_first_row(&l, j); i <= last; i += run) {
            const int64_t at = IMAGE_MARGIN + (ref_position(&l, i, j) - before->skipped) * size;
            memcpy(after + at, before->bytes + at, run * size);
        }
    }
    return memcmp(after, before->bytes, before->extent + 2 * IMAGE_MARGIN) == 0;
}
