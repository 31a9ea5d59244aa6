#include "operand.h"

#include "must.h"

#include <string.h>

static struct layout transposed(struct layout l) {
    return (struct layout){l.columns,     l.rows,     l.below,        l.above,     l.origin,
                           l.column_step, l.row_step, l.column_curve, l.row_curve, l.stride};
}

static struct layout vector_layout(int64_t n, int64_t inc) {
    return (struct layout){n, 1, 0, n, inc < 0 ? (1 - n) * inc : 0, inc, .stride = inc};
}

static struct layout column_major(struct shape s, enum storage storage, bool upper, int64_t pad) {
    const int64_t least = storage == BAND ? s.above + s.below + 1 : larger(s.rows, 1);
    const int64_t ld = pad >= 0 ? least + pad : (least - pad - 1) / pad * pad;
    struct layout l = {s.rows, s.columns, s.above, s.below, 0, 1, ld, .stride = ld};
    if (storage == BAND) { /* a[above+i-j + j*lda] */
        l.origin = s.above;
        l.column_step = ld - 1;
    } else if (storage == DIAGONALS) { /* a[(above+i-j)*lda + j] */
        l.origin = s.above * ld;
        l.row_step = ld;
        l.column_step = 1 - ld;
    } else if (storage == PACKED) { /* a[i + j(j+1)/2] if upper, else a[i + j(2n-j-1)/2] */
        l.column_step = upper ? 1 : s.rows - 1;
        l.column_curve = upper ? 1 : -1;
    }
    return l;
}

/* A matrix is stored by rows as its transpose is stored by columns. */
static struct layout matrix_layout(const struct test_case *c, enum role role, int64_t pad) {
    const struct shape s = shape_of(c, role), flipped = {s.columns, s.rows, s.below, s.above};
    const enum storage storage = traits_of(c)->storage;
    const bool upper = c->uplo == TSR_UPPER;
    struct layout l = c->entrance == CBLAS_ROWS
                          ? transposed(column_major(flipped, storage, !upper, pad))
                          : column_major(s, storage, upper, pad);
    if (has_unit_diagonal(c, role)) *(upper ? &l.below : &l.above) = -1;
    return l;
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
    if (traits_of(c)->level3)
        return matrix_layout(c, role,
                             role == ROLE_A   ? c->pad_a
                             : role == ROLE_X ? c->pad_b
                                              : c->pad_c);
    if (role == matrix_role(c)) return matrix_layout(c, role, c->pad_a);
    const int64_t n = shape_of(c, role).rows;
    if (role == (is_update(c) ? ROLE_A : ROLE_X)) return vector_layout(n, c->incx);
    return vector_layout(n, role == ROLE_OUT && takes(c, 'Y') ? c->incz : c->incy);
}

void operand_fill(const struct test_case *c, enum role role, char *base, int64_t skipped) {
    struct layout l = layout_of(c, role);
    if (role == ROLE_OUT && overwritten_role(c) == ROLE_X && !has_product(c)) return;
    if (role == ROLE_OUT) role = overwritten_role(c);
    if (role == ROLE_OUT || (role == ROLE_Y && is_zero(beta_value(c)) && !returns_at_once(c)))
        return;
    const bool real_diagonal = has_real_diagonal(c, role);
    const bool by_rows = c->entrance == CBLAS_ROWS && l.columns > 1;
    if (by_rows) l = transposed(l); /* to go through memory in order */
    const int64_t size = element_bytes(c->type);
    for (int64_t j = 0; j < l.columns; j++) {
        const int64_t last = last_row(&l, j), top = offset_of(&l, 0, j) - skipped;
        for (int64_t i = first_row(&l, j); i <= last; i++)
            value_store(c->type, input_value(c, role, by_rows ? j : i, by_rows ? i : j),
                        real_diagonal && i == j, base + (top + i * l.row_step) * size);
    }
}

struct value *output_read(const struct test_case *c, const char *base, int64_t skipped) {
    const struct layout l = layout_of(c, ROLE_OUT);
    struct value *result = must_allocate(l.rows * l.columns, sizeof *result);
    for (int64_t j = 0; j < l.columns; j++)
        for (int64_t i = first_row(&l, j); i <= last_row(&l, j); i++)
            result[i + j * l.rows] = value_load(c->type, base + (offset_of(&l, i, j) - skipped) *
                                                                    element_bytes(c->type));
    return result;
}

/* Most cases get signalling NaNs, on which any arithmetic raises a flag. The payloads differ, so
 * that moving one shows too. */
static void fill_with_nan(const struct test_case *c, void *memory, int64_t bytes) {
    const uint32_t quiet = c->seed % 4 == 3;
    if (is_single(c->type)) {
        for (int64_t i = 0; i < bytes / 4; i++)
            ((uint32_t *)memory)[i] = 0x7f810000U | quiet << 22 | (uint16_t)i;
    } else {
        for (int64_t i = 0; i < bytes / 8; i++)
            ((uint64_t *)memory)[i] = 0x7ff0000000010000U | (uint64_t)quiet << 51 | (uint16_t)i;
    }
}

struct image image_make(const struct test_case *c, enum role role) {
    const struct layout l = layout_of(c, role);
    int64_t first = INT64_MAX, last = -1;
    for (int64_t j = 0; j < l.columns; j++) {
        if (first_row(&l, j) > last_row(&l, j)) continue;
        const int64_t top = offset_of(&l, first_row(&l, j), j);
        const int64_t bottom = offset_of(&l, last_row(&l, j), j);
        first = smaller(first, smaller(top, bottom));
        last = larger(last, larger(top, bottom));
    }
    if (last < 0) first = 0;
    struct image image = {.extent = (last + 1 - first) * element_bytes(c->type), .skipped = first};
    image.bytes = must_allocate(image.extent + 2 * IMAGE_MARGIN, 1);
    fill_with_nan(c, image.bytes, image.extent + 2 * IMAGE_MARGIN);
    operand_fill(c, role, image.bytes + IMAGE_MARGIN, first);
    return image;
}

bool only_output_changed(const struct test_case *c, const struct image *before, char *after) {
    struct layout l = layout_of(c, ROLE_OUT);
    if (c->entrance == CBLAS_ROWS && l.columns > 1) l = transposed(l);
    const int64_t size = element_bytes(c->type);
    for (int64_t j = 0; j < l.columns; j++) {
        const int64_t last = last_row(&l, j);
        const int64_t run = l.row_step == 1 ? last + 1 - first_row(&l, j) : 1;
        for (int64_t i = first_row(&l, j); i <= last; i += run) {
            const int64_t at = IMAGE_MARGIN + (offset_of(&l, i, j) - before->skipped) * size;
            memcpy(after + at, before->bytes + at, run * size);
        }
    }
    return memcmp(after, before->bytes, before->extent + 2 * IMAGE_MARGIN) == 0;
}
