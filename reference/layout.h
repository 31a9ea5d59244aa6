/* Where the elements of a matrix or a vector lie in its array. One formula covers every storage. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <tessera.h>

/* Column j stores rows j - above to j + below. Element (i, j) lies
 *
 *   origin + i row_step + j column_step + i(i-1)/2 row_curve + j(j-1)/2 column_curve
 *
 * elements from the pointer that a routine gets. The curves are 0 except in packed storage. */
struct ref_layout {
    int64_t rows, columns, above, below;
    int64_t origin, row_step, column_step, row_curve, column_curve;
};

/* a[i + j ld] */
struct ref_layout ref_full_layout(int64_t rows, int64_t columns, int64_t ld);
/* a[above + i - j + j ld] */
struct ref_layout ref_band_layout(int64_t rows, int64_t columns, int64_t below, int64_t above,
                                  int64_t ld);
/* a[(above + i - j) ld + j], a band stored one diagonal after another */
struct ref_layout ref_diagonal_major_layout(int64_t rows, int64_t columns, int64_t below,
                                            int64_t above, int64_t ld);
/* a[i + j(j+1)/2] for the upper triangle, and a[i + j(2n-j-1)/2] for the lower */
struct ref_layout ref_packed_layout(int64_t n, tsr_uplo uplo);
/* One column. With a negative increment, its last element comes first. */
struct ref_layout ref_vector_layout(int64_t n, int64_t increment);

/* The same without the other triangle. */
struct ref_layout ref_triangle(struct ref_layout layout, tsr_uplo uplo);
/* The same elements, as those of the transpose. This also turns column-major into row-major. */
struct ref_layout ref_transposed_layout(struct ref_layout layout);

static inline bool ref_is_stored(const struct ref_layout *l, int64_t i, int64_t j) {
    return i - j <= l->below && j - i <= l->above;
}

static inline int64_t ref_position(const struct ref_layout *l, int64_t i, int64_t j) {
    return l->origin + i * l->row_step + j * l->column_step + i * (i - 1) / 2 * l->row_curve +
           j * (j - 1) / 2 * l->column_curve;
}

/* The first and the last row that column j stores. */
static inline int64_t ref_first_row(const struct ref_layout *l, int64_t j) {
    return j > l->above ? j - l->above : 0;
}

static inline int64_t ref_last_row(const struct ref_layout *l, int64_t j) {
    return j + l->below < l->rows ? j + l->below : l->rows - 1;
}
