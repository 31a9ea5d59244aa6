#include "operand.h"

#include "must.h"

#include <string.h>

static struct layout transposed(struct layout l) {
    return (struct layout){l.columns, l.rows,        l.below,    l.above,
                           l.origin,  l.column_step, l.row_step, l.stride};
}

static struct layout vector_layout(int64_t n, int64_t inc) {
    return (struct layout){n, 1, 0, n, inc < 0 ? (1 - n) * inc : 0, inc, 0, inc};
}

static struct layout general_layout(int64_t rows, int64_t columns, int64_t pad) {
    const int64_t ld = larger(rows, 1) + pad;
    return (struct layout){rows, columns, columns, rows, 0, 1, ld, ld};
}

static struct layout triangle_layout(const struct test_case *c, bool upper) {
    struct layout l = general_layout(order_of(c), order_of(c), c->pad_a);
    const int64_t other_side = traits_of(c)->triangular && c->diag == TSR_UNIT ? -1 : 0;
    l.above = upper ? reach_of(c) : other_side;
    l.below = upper ? other_side : reach_of(c);
    if (traits_of(c)->storage == BAND) { /* a[k+i-j + j*lda], without k if lower */
        l.stride = c->k + 1 + c->pad_a;
        l.origin = upper ? c->k : 0;
        l.column_step = l.stride - 1;
    } else if (traits_of(c)->storage == DIAGONALS) { /* a[(k+i-j)*lda + j], likewise */
        l.origin = upper ? c->k * l.stride : 0;
        l.row_step = l.stride;
        l.column_step = 1 - l.stride;
    }
    return l;
}

bool is_separate_input(const struct test_case *c, enum role role) {
    if (role == ROLE_X) return !traits_of(c)->triangular || traits_of(c)->into;
    if (role == ROLE_Y) return c->routine == SYMV_INTO && c->incz != 0;
    return role == ROLE_A;
}

/* The input whose place the output takes, or ROLE_OUT if there is none. */
static enum role overwritten_role(const struct test_case *c) {
    if (traits_of(c)->triangular) return traits_of(c)->into ? ROLE_OUT : ROLE_X;
    return is_separate_input(c, ROLE_Y) ? ROLE_OUT : ROLE_Y;
}

/* A matrix is stored by rows as its transpose is stored by columns. */
struct layout layout_of(const struct test_case *c, enum role role) {
    const bool by_rows = c->entrance == CBLAS_ROWS, upper = c->uplo == TSR_UPPER;
    if (role == ROLE_A)
        return by_rows ? transposed(triangle_layout(c, !upper)) : triangle_layout(c, upper);
    if (role == ROLE_OUT) role = overwritten_role(c);
    if (traits_of(c)->level3) {
        const int64_t pad = role == ROLE_X ? c->pad_b : c->pad_c;
        return by_rows ? transposed(general_layout(c->n, c->m, pad))
                       : general_layout(c->m, c->n, pad);
    }
    if (role == ROLE_X) return vector_layout(c->n, c->incx);
    return vector_layout(c->n, role == ROLE_OUT && c->routine == SYMV_INTO ? c->incz : c->incy);
}

void operand_fill(const struct test_case *c, enum role role, char *base, int64_t skipped) {
    const struct layout l = layout_of(c, role);
    if (role == ROLE_OUT) role = overwritten_role(c);
    if (role == ROLE_OUT || (role == ROLE_Y && is_zero(beta_value(c)))) return;
    const bool real_diagonal = role == ROLE_A && is_hermitian(c);
    for (int64_t j = 0; j < l.columns; j++)
        for (int64_t i = first_row(&l, j); i <= last_row(&l, j); i++)
            value_store(c->type, input_value(c, role, i, j), real_diagonal && i == j,
                        base + (offset_of(&l, i, j) - skipped) * element_bytes(c->type));
}

struct value *output_read(const struct test_case *c, const char *base, int64_t skipped) {
    const struct layout l = layout_of(c, ROLE_OUT);
    struct value *result = must_allocate(l.rows * l.columns, sizeof *result);
    for (int64_t j = 0; j < l.columns; j++)
        for (int64_t i = 0; i < l.rows; i++)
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
    const struct layout l = layout_of(c, ROLE_OUT);
    const int64_t size = element_bytes(c->type);
    for (int64_t j = 0; j < l.columns; j++) {
        for (int64_t i = 0; i < l.rows; i++) {
            const int64_t at = IMAGE_MARGIN + (offset_of(&l, i, j) - before->skipped) * size;
            memcpy(after + at, before->bytes + at, size);
        }
    }
    return memcmp(after, before->bytes, before->extent + 2 * IMAGE_MARGIN) == 0;
}
