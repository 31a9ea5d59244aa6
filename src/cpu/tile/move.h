/* What moves, fills and block scales share. A move goes down through four steps:
 *
 *     move.c     the entrance, and the floating-point modes
 *     parts.c    cuts it into rectangles for the threads
 *     stages.c   makes a move that no kernel can do into two simpler ones, through a buffer
 *     runs.c     cuts a simple move into evenly spaced runs, for kernel/tile/
 */
#pragma once

#include "cpu/tile/tile.h"
#include "kernel/tile/kernels.h"

KERNEL_FAMILY(tile_kernels)

/* Calls `run` for rectangles that cover the move and share no byte of its destination. If both
 * views start at their tiles' corners, the cuts are at multiples of MX_BLOCK. */
typedef void part_function(const void *context, range rows, range columns, move_manner manner);
void tsri_run_in_parts(execution *e, const tile_move *m, part_function *run, const void *context);

/* Any move, on this thread. It needs the standard floating-point modes unless the types are equal.
 */
void tsri_move_in_stages(const tile_move *m, move_manner manner);

/* The simple moves, in which `to` runs across. In the first, so does `from`, and the types are
 * equal or one is f32. In the second, `from` runs down and the types are equal. Unless the bits are
 * just copied, runs of 4-bit elements start on a byte. */
void tsri_move_runs(const tile_move *m, move_manner manner);
void tsri_move_crosswise(const tile_move *m, move_manner manner);

/* Whether the elements of a row are adjacent, rather than those of a column. If both are, as they
 * may be in a single row or column, the longer side decides. */
INLINE bool runs_across(const tile_view *view, int64_t rows, int64_t columns) {
    return view->across.step == 1 && (view->down.step != 1 || columns >= rows);
}

/* The same move, with the rows and the columns of both views swapped. */
INLINE tile_move move_transposed(const tile_move *m) {
    return (tile_move){.rows = m->columns,
                       .columns = m->rows,
                       .to = view_transposed(m->to),
                       .from = view_transposed(m->from),
                       .saturates = m->saturates,
                       .routine = m->routine};
}

INLINE tile_move part_of_move(const tile_move *m, range rows, range columns) {
    return (tile_move){.rows = length_of(rows),
                       .columns = length_of(columns),
                       .to = view_from(m->to, rows.begin, columns.begin),
                       .from = view_from(m->from, rows.begin, columns.begin),
                       .saturates = m->saturates,
                       .routine = m->routine};
}

/* How many rows and columns of a move go through a buffer at a time. */
typedef struct {
    int64_t height, width;
} buffer_shape;

/* A block of a wider move has a multiple of this many columns, which is whole strips in any type.
 */
enum { BUFFER_COLUMN_GRAIN = 64 };

/* The buffer has room for so many elements. The width leaves room for the wanted height if it can,
 * and is at most the columns, rounded up to a multiple of `grain`. The height is the largest power
 * of two that then fits. `grain` is a power of two as well. */
INLINE buffer_shape shape_within(int64_t room, int64_t wanted_height, int64_t columns,
                                 int64_t grain) {
    int64_t widest = max((room / wanted_height) & -BUFFER_COLUMN_GRAIN, BUFFER_COLUMN_GRAIN);
    int64_t width = min((columns + grain - 1) & -grain, widest);
    assert(width <= room);
    return (buffer_shape){.height = (int64_t)1 << highest_bit_of(room / width), .width = width};
}
