/* Where each element of an operand is stored, and an image of that storage in which every other
 * number is NaN. */
#pragma once

#include "values.h"

/* Element (i, j) is origin + i*row_step + j*column_step elements from the pointer that is passed,
 * and in packed storage i(i-1)/2 * row_curve + j(j-1)/2 * column_curve more.
 * Column j holds rows j - above to j + below; -1 leaves out the diagonal. */
struct layout {
    int64_t rows, columns, above, below;
    int64_t origin, row_step, column_step, row_curve, column_curve;
    int64_t stride; /* the leading dimension or increment that is passed */
};

struct layout layout_of(const struct test_case *c, enum role role);

static inline int64_t first_row(const struct layout *l, int64_t j) {
    return larger(j - l->above, 0);
}
static inline int64_t last_row(const struct layout *l, int64_t j) {
    return smaller(j + l->below, l->rows - 1);
}
static inline int64_t offset_of(const struct layout *l, int64_t i, int64_t j) {
    return l->origin + i * l->row_step + j * l->column_step + i * (i - 1) / 2 * l->row_curve +
           j * (j - 1) / 2 * l->column_curve;
}

/* Whether the call has this operand as an array apart from its output. */
bool is_separate_input(const struct test_case *c, enum role role);
/* Stores the elements that the call may use; base is skipped elements past the pointer passed. */
void operand_fill(const struct test_case *c, enum role role, char *base, int64_t skipped);
/* Reads the output into a whole column-major array, which the caller frees. */
struct value *output_read(const struct test_case *c, const char *base, int64_t skipped);

enum { IMAGE_MARGIN = 256 }; /* bytes of NaN on each side of the extent */

struct image {
    char *bytes;
    int64_t extent;  /* in bytes, from the first element used to the last */
    int64_t skipped; /* elements between the pointer passed and the first one used */
};

struct image image_make(const struct test_case *c, enum role role);
/* Whether two images of the output are the same outside its elements. Overwrites those in after. */
bool only_output_changed(const struct test_case *c, const struct image *before, char *after);
