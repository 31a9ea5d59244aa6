/* What moves, fills and block scales share. */
#pragma once

#include "cpu/tile/tile.h"
#include "kernel/tile/kernels.h"

KERNEL_FAMILY(tile_kernels)

/* Whether the elements of a row are adjacent, rather than those of a column. */
INLINE bool runs_across(const tile_view *view, int64_t rows, int64_t columns) {
    return view->across.step == 1 && (view->down.step != 1 || columns >= rows);
}

INLINE tile_move move_transposed(const tile_move *m) {
    return (tile_move){m->columns,   m->rows,   view_transposed(m->to), view_transposed(m->from),
                       m->saturates, m->routine};
}

/* Moves that need no buffer. `to` runs across. In the first, so does `from`, and the types are
 * equal or one is f32. In the second, `from` runs down and they are equal. Unless the bits are just
 * copied, runs of 4-bit elements start on a byte. */
void tsri_move_runs(const tile_move *m, move_manner manner);
void tsri_move_crosswise(const tile_move *m, move_manner manner);

/* tsri_move_block, in the standard floating-point modes unless the types are equal. */
void tsri_move_in_stages(const tile_move *m, move_manner manner);

/* Calls `run` for rectangles that cover the move and share no byte of its destination. If both
 * views start at their tiles' corners, the cuts are at multiples of MX_BLOCK. */
typedef void part_function(const void *context, range rows, range columns, move_manner manner);
void tsri_run_in_parts(execution *e, const tile_move *m, part_function *run, const void *context);

INLINE tile_move part_of_move(const tile_move *m, range rows, range columns) {
    tile_view to = view_from(m->to, rows.begin, columns.begin);
    tile_view from = view_from(m->from, rows.begin, columns.begin);
    return (tile_move){length_of(rows), length_of(columns), to, from, m->saturates, m->routine};
}

/* How many rows and columns of a rectangle to take at a time, with room for so many elements. The
 * width is a multiple of `grain`. The height is a power of two, as wanted if the room allows. */
typedef struct {
    int64_t height, width;
} block_shape;

INLINE block_shape shape_within(int64_t room, int64_t height, int64_t columns, int64_t grain) {
    int64_t width = min((columns + grain - 1) & -grain, max(room / height & -64, 64));
    height = room / width;
    return (block_shape){(int64_t)1 << (63 - __builtin_clzll(height)), width};
}
