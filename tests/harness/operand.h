/* Where each element of an operand is stored, and an image of that storage in which every other
 * number is NaN. */
#pragma once

#include "reference/layout.h"
#include "values.h"

struct layout {
    int64_t rows;
    int64_t stride;           /* the leading dimension or increment that is passed */
    struct ref_layout places; /* of the elements that may be used, so not of a unit diagonal */
};

struct layout layout_of(const struct test_case *c, enum role role);

/* In elements, from the pointer that is passed. */
static inline int64_t offset_of(const struct layout *l, int64_t i, int64_t j) {
    return ref_position(&l->places, i, j);
}

/* The least leading dimension plus the pad, or for a pad of -p the next multiple of p. */
static inline int64_t padded(int64_t least, int64_t pad) {
    return pad >= 0 ? least + pad : (least - pad - 1) / pad * pad;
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
