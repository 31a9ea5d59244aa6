/* Packing for level 3. A block falls into VEC by VEC squares that are stored as they are wanted,
 * stored as their mirror image, or cut by the diagonal of a symmetric matrix:
 *
 *     +---+---+---+      A symmetric matrix whose lower half is stored. An S is copied. An M is
 *     | D | M | M |      loaded from across the diagonal and transposed in registers. A D is both,
 *     +---+---+---+      and each lane of the result selects one of the two.
 *     | S | D | M |
 *     +---+---+---+      A general matrix is all S, or all M if it is transposed. */
#include "kernel/matmul/registers.h"

/* Of the `all` columns, those whose squares beside row i are mirrored. */
INLINE range mirrored_columns(const matrix *a, int64_t i, range all) {
    if (a->structure == GENERAL) return a->transposed ? all : (range){0, 0};
    return a->lower ? (range){max(all.begin, i + VEC), all.end}
                    : (range){all.begin, min(all.end, i)};
}

/* Of the `all` rows, those whose squares from column `square` are stored as they are wanted. */
INLINE range stored_rows(const matrix *a, int64_t square, range all) {
    if (a->structure == GENERAL) return a->transposed ? (range){0, 0} : all;
    return a->lower ? (range){max(all.begin, square + VEC), all.end}
                    : (range){all.begin, min(all.end, square)};
}

INLINE vec conjugated_by(vec v, vec signs) { return IS_COMPLEX ? flip_signs(v, signs) : v; }

/* A square whose rows are `ld` apart. `kept` rows are stored, with zeros after its own. */
INLINE void pack_mirrored(const scalar *from, int64_t ld, int64_t rows, int64_t columns, vec signs,
                          scalar *to, int64_t step, int64_t kept) {
    vec square[VEC];
    /* This prefetches the same square of the next vector of rows. */
    int64_t ahead = streams_columns(ld * SCALAR_BYTES) ? 0 : VEC * ld;
    UNROLLED (r, VEC) {
        __builtin_prefetch(from + ahead, 0, 2);
        square[r] = r < rows ? v_load_first(from, columns) : v_zero();
        from = in_register(from + ld);
    }
    v_transpose(square);
    UNROLLED (c, VEC) {
        if (c >= columns) break;
        v_store_first(to, conjugated_by(square[c], signs), kept);
        to = (scalar *)in_register(to + step);
    }
}

/* The squares beside one vector of rows. Whole ones get code without masks. */
INLINE void pack_mirrored_rows(const scalar *from, int64_t ld, int64_t rows, range columns,
                               vec signs, scalar *to, int64_t step, int64_t kept) {
    for (int64_t j = columns.begin; j < columns.end; j += VEC) {
        int64_t width = min(columns.end - j, VEC);
        if (rows == VEC && width == VEC)
            pack_mirrored(from + j, ld, VEC, VEC, signs, to + j * step, step, VEC);
        else
            pack_mirrored(from + j, ld, rows, width, signs, to + j * step, step, kept);
    }
}

/* The square of this size that starts at element (i, i). */
INLINE void pack_diagonal(const matrix *a, int64_t i, int64_t size, vec stored_signs,
                          vec mirrored_signs, scalar *to, int64_t step) {
    const scalar *from = a->base + i + i * a->step;
    /* A lower column holds the rows from the diagonal on. An upper one holds all but those from the
     * row below the diagonal on, so its mask is that one's, flipped. */
    mask flip = first_scalars(a->lower ? 0 : size);
    int64_t below = a->lower ? 0 : PARTS;
    vec stored[VEC], square[VEC];
    UNROLLED (c, VEC) {
        mask m = (v_lanes_from(c * PARTS + below) & first_scalars(size)) ^ flip;
        stored[c] = c < size ? v_load_masked(from, m) : v_zero();
        square[c] = stored[c];
        from = in_register(from + a->step);
    }
    v_transpose(square);
    UNROLLED (c, VEC) {
        if (c >= size) break;
        vec own = conjugated_by(stored[c], stored_signs);
        vec mirrored = conjugated_by(square[c], mirrored_signs);
        vec column = a->lower ? v_select(v_lanes_from(c * PARTS), own, mirrored)
                              : v_select(v_lanes_from((c + 1) * PARTS), mirrored, own);
        if (IS_COMPLEX && a->structure == HERMITIAN) {
            mask imaginary_part_of_diagonal = v_mask(1U << (c * PARTS + 1));
            column = v_select(imaginary_part_of_diagonal, v_zero(), column);
        }
        v_store(to, column);
        to = (scalar *)in_register(to + step);
    }
}

/* Where the vector of rows that starts `offset` rows into the block goes. A division of 32 bits is
 * several times as fast as one of 64 on older processors. */
INLINE scalar *place_of(const strips *packed, uint32_t offset) {
    uint32_t height = packed->height;
    return packed->start + offset / height * packed->strip_step + offset % height;
}

/* One column, into the strips that it crosses. `room` is what is left of the first. */
INLINE void pack_stored(const scalar *from, int64_t ld, int64_t count, vec signs,
                        const strips *packed, scalar *to, int64_t room) {
    enum { COLUMNS_AHEAD = 4 };
    for (; count >= VEC; count -= VEC) {
        __builtin_prefetch(from + COLUMNS_AHEAD * ld, 0, 2);
        v_store(to, conjugated_by(v_load(from), signs));
        from += VEC;
        to += VEC;
        room -= VEC;
        if (room == 0) {
            to += packed->strip_step - packed->height;
            room = packed->height;
        }
    }
    if (count > 0) v_store(to, conjugated_by(v_load_first(from, count), signs));
}

void PER_ISA(pack)(const matrix *view, range rows, range columns, const strips *layout) {
    assert(layout->height % VEC == 0);
    assert(view->structure == GENERAL || (rows.begin % VEC == 0 && columns.begin % VEC == 0));
    const matrix a = *view; /* No store can alias these copies. */
    const strips packed = *layout;
    vec stored_signs = imaginary_signs(a.conjugated);
    vec mirrored_signs = imaginary_signs(a.conjugated != (a.structure == HERMITIAN));

    /* The stored squares go column by column and the mirrored ones row by row, so that each loop
     * follows the columns of the source. */
    for (int64_t square = columns.begin; square < columns.end; square += VEC) {
        range stored = stored_rows(&a, square, rows);
        if (stored.begin >= stored.end) continue;
        uint32_t offset = stored.begin - rows.begin;
        scalar *to = place_of(&packed, offset) - columns.begin * packed.step;
        int64_t room = packed.height - offset % (uint32_t)packed.height;
        for (int64_t j = square; j < min(square + VEC, columns.end); j++)
            pack_stored(a.base + stored.begin + j * a.step, a.step, stored.end - stored.begin,
                        stored_signs, &packed, to + j * packed.step, room);
    }
    for (int64_t i = rows.begin; i < rows.end; i += VEC) {
        int64_t height = min(rows.end - i, VEC);
        scalar *to = place_of(&packed, i - rows.begin) - columns.begin * packed.step;
        range mirrored = mirrored_columns(&a, i, columns);
        pack_mirrored_rows(a.base + i * a.step, a.step, height, mirrored, mirrored_signs, to,
                           packed.step, VEC);
        if (a.structure == GENERAL || i < columns.begin || i >= columns.end) continue;
        if (height == VEC)
            pack_diagonal(&a, i, VEC, stored_signs, mirrored_signs, to + i * packed.step,
                          packed.step);
        else
            pack_diagonal(&a, i, height, stored_signs, mirrored_signs, to + i * packed.step,
                          packed.step);
    }
}

void PER_ISA(transpose)(int64_t rows, int64_t columns, const scalar *from, int64_t from_ld,
                        scalar *to, int64_t to_ld) {
    for (int64_t j = 0; j < columns; j += VEC) {
        int64_t count = min(columns - j, VEC);
        pack_mirrored_rows(from + j * from_ld, from_ld, count, (range){0, rows}, v_zero(), to + j,
                           to_ld, count);
    }
}
