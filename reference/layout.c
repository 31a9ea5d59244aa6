#include "layout.h"

struct ref_layout ref_full_layout(int64_t rows, int64_t columns, int64_t ld) {
    return (struct ref_layout){.rows = rows,
                               .columns = columns,
                               .above = columns,
                               .below = rows,
                               .row_step = 1,
                               .column_step = ld};
}

struct ref_layout ref_band_layout(int64_t rows, int64_t columns, int64_t below, int64_t above,
                                  int64_t ld) {
    struct ref_layout layout = ref_full_layout(rows, columns, ld - 1);
    layout.below = below;
    layout.above = above;
    layout.origin = above;
    return layout;
}

struct ref_layout ref_diagonal_major_layout(int64_t rows, int64_t columns, int64_t below,
                                            int64_t above, int64_t ld) {
    struct ref_layout layout = ref_full_layout(rows, columns, 1 - ld);
    layout.below = below;
    layout.above = above;
    layout.origin = above * ld;
    layout.row_step = ld;
    return layout;
}

/* Each column of the upper triangle is one longer than the last, and of the lower one shorter. */
struct ref_layout ref_packed_layout(int64_t n, tsr_uplo uplo) {
    struct ref_layout layout = ref_full_layout(n, n, uplo == TSR_UPPER ? 1 : n - 1);
    layout.column_curve = uplo == TSR_UPPER ? 1 : -1;
    return ref_triangle(layout, uplo);
}

struct ref_layout ref_vector_layout(int64_t n, int64_t increment) {
    struct ref_layout layout = ref_full_layout(n, 1, 0);
    layout.origin = increment < 0 ? (1 - n) * increment : 0;
    layout.row_step = increment;
    return layout;
}

struct ref_layout ref_triangle(struct ref_layout layout, tsr_uplo uplo) {
    if (uplo == TSR_UPPER)
        layout.below = 0;
    else
        layout.above = 0;
    return layout;
}

struct ref_layout ref_transposed_layout(struct ref_layout layout) {
    return (struct ref_layout){.rows = layout.columns,
                               .columns = layout.rows,
                               .above = layout.below,
                               .below = layout.above,
                               .origin = layout.origin,
                               .row_step = layout.column_step,
                               .column_step = layout.row_step,
                               .row_curve = layout.column_curve,
                               .column_curve = layout.row_curve};
}
