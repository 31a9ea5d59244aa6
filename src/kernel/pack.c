/* Packing for level 3. A block falls into VEC by VEC squares that are stored as they are wanted,
 * stored as their mirror image, or cut by the diagonal of a symmetric matrix. */
#include "kernel/arithmetic.h"

/* Of the `all` columns, those whose squares beside row i are mirrored. */
INLINE range mirrored_columns(const matrix *a, int64_t i, range all) {
    if (a->structure == GENERAL) return a->transposed ? all : (range){0, 0};
    return a->lower ? (range){max(all.begin, i + VEC), all.end}
                    : (range){all.begin, min(all.end, i)};
}

/* Of the `all` rows, those whose squares in column j are stored as they are wanted. */
INLINE range stored_rows(const matrix *a, int64_t j, range all) {
    if (a->structure == GENERAL) return a->transposed ? (range){0, 0} : all;
    int64_t square = j - j % VEC;
    return a->lower ? (range){max(all.begin, square + VEC), all.end}
                    : (range){all.begin, min(all.end, square)};
}

INLINE vec conjugated_by(vec v, vec signs) { return IS_COMPLEX ? flip_signs(v, signs) : v; }

INLINE void pack_mirrored(const scalar *from, int64_t ld, int64_t rows, int64_t columns, vec signs,
                          scalar *to, int64_t step) {
    vec square[VEC];
    UNROLLED (r, VEC) square[r] = r < rows ? v_load_first(from + r * ld, columns) : v_zero();
    v_transpose(square);
    UNROLLED (c, VEC)
        if (c < columns) v_store(to + c * step, conjugated_by(square[c], signs));
}

INLINE void pack_diagonal(const matrix *a, int64_t i, int64_t size, vec stored_signs,
                          vec mirrored_signs, scalar *to, int64_t step) {
    const scalar *from = a->base + i + i * a->step;
    uint32_t in_matrix = scalar_bits(0, size, VEC);
    uint32_t flip = a->lower ? 0 : in_matrix; /* turns the rows below into those above */
    vec square[VEC];
    uint32_t stored[VEC];
    UNROLLED (c, VEC) {
        uint32_t diagonal = scalar_bits(c, c + 1, VEC);
        stored[c] = ((in_matrix & scalar_bits(c, VEC, VEC)) ^ flip) | diagonal;
        square[c] = c < size ? v_load_masked(from + c * a->step, v_mask(stored[c])) : v_zero();
    }
    v_transpose(square);
    UNROLLED (c, VEC) {
        if (c >= size) break;
        mask m = v_mask(stored[c]);
        vec column = v_select(m, conjugated_by(v_load_masked(from + c * a->step, m), stored_signs),
                              conjugated_by(square[c], mirrored_signs));
        if (IS_COMPLEX && a->structure == HERMITIAN)
            column = v_select(v_mask(2U << c * PARTS), v_zero(), column);
        v_store(to + c * step, column);
    }
}

/* Where the vector of rows that starts `offset` rows into the block goes. */
INLINE scalar *place_of(const strips *packed, uint32_t offset) {
    uint32_t height = packed->height;
    return packed->start + offset / height * packed->strip_step + offset % height;
}

void PER_ISA(pack)(const matrix *view, range rows, range columns, const strips *destination) {
    const matrix a = *view; /* copies that no store can alias */
    const strips packed = *destination;
    vec stored_signs = imaginary_signs(a.conjugated);
    vec mirrored_signs = imaginary_signs(a.conjugated != (a.structure == HERMITIAN));

    /* Each loop follows the columns of the source. */
    for (int64_t j = columns.begin; j < columns.end; j++) {
        range stored = stored_rows(&a, j, rows);
        if (stored.begin >= stored.end) continue;
        const scalar *from = a.base + j * a.step;
        scalar *to =
            place_of(&packed, stored.begin - rows.begin) + (j - columns.begin) * packed.step;
        int64_t room =
            packed.height - (uint32_t)(stored.begin - rows.begin) % (uint32_t)packed.height;
        for (int64_t i = stored.begin; i < stored.end; i += VEC) {
            v_store(to,
                    conjugated_by(v_load_first(from + i, min(stored.end - i, VEC)), stored_signs));
            to += VEC;
            room -= VEC;
            if (room == 0) {
                to += packed.strip_step - packed.height;
                room = packed.height;
            }
        }
    }
    for (int64_t i = rows.begin; i < rows.end; i += VEC) {
        int64_t height = min(rows.end - i, VEC);
        scalar *to = place_of(&packed, i - rows.begin) - columns.begin * packed.step;
        range mirrored = mirrored_columns(&a, i, columns);
        for (int64_t j = mirrored.begin; j < mirrored.end; j += VEC) {
            const scalar *from = a.base + j + i * a.step;
            int64_t width = min(mirrored.end - j, VEC);
            if (height == VEC && width == VEC)
                pack_mirrored(from, a.step, VEC, VEC, mirrored_signs, to + j * packed.step,
                              packed.step);
            else
                pack_mirrored(from, a.step, height, width, mirrored_signs, to + j * packed.step,
                              packed.step);
        }
        if (a.structure != GENERAL && i >= columns.begin && i < columns.end)
            pack_diagonal(&a, i, height, stored_signs, mirrored_signs, to + i * packed.step,
                          packed.step);
    }
}
