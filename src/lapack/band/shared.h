/* What the files of the bands share. */
#pragma once

#include "kernel/band/kernels.h"
#include "lapack/band/band.h"

KERNEL_FAMILY(band_kernels)

/* ---- Panels ---- */

/* Room for the panels of a band with `width` rows below the diagonal. Its `values` are null if
 * there is no memory. An odd number of lines in a column spreads a row over the sets of a cache. */
INLINE band_panel take_panel(execution *e, int64_t width) {
    int64_t columns = band_panel_width(width);
    int64_t ld = (divide_up(columns + width, LINE) | 1) * LINE;
    return (band_panel){
        .width = columns, .values = take_scratch(e, columns * ld * sizeof(scalar)), .ld = ld};
}

/* The panel from step j, in a factorisation with so many steps. */
INLINE band_panel panel_at(band_panel room, const band *a, int64_t width, int64_t j) {
    room.first = j;
    room.width = min(room.width, min(a->rows, a->columns) - j);
    room.rows = min(room.width + width, a->rows - j);
    return room;
}

/* What to prefetch while a window of this many elements is updated. A window that stays in the L2
 * cache needs only the columns that come next, whose top is `above` their diagonal. */
INLINE band_forecast forecast_for(const band *a, int64_t window, range columns, int64_t above) {
    bool is_far = window * SCALAR_BYTES > machine()->operands.within_l2;
    int64_t count = is_far ? 0 : min(columns.end, a->columns) - columns.begin;
    return (band_forecast){
        .window = is_far,
        .first = count > 0 ? band_element(a, columns.begin - above, columns.begin) : NULL,
        .step = a->step + 1,
        .length = above + a->below + 1,
        .count = count};
}

/* An update is shared from this time on. The columns of a smaller window move between the cores'
 * caches too often. */
enum { LEAST_SHARED_UPDATE_NS = 20000 };

INLINE int threads_for_update(execution *e, int64_t nanoseconds) {
    return nanoseconds < LEAST_SHARED_UPDATE_NS ? 1 : tsri_threads_worth(e, nanoseconds);
}

/* ---- A side that is solved for on the way ----
 *
 * With one side, the forward half of the solve goes along with the factorisation, which saves a
 * pass over the band. But B must be unchanged if that fails, so a copy of it is kept. */

/* A larger copy would be mapped afresh by each call, which takes longer than it saves. */
enum { LARGEST_KEPT_SIDE = (16 << 20) / SCALAR_BYTES };

typedef struct {
    scalar *x; /* B, or null if it must wait until the factors are complete */
    scalar *copy;
} early_side;

INLINE early_side start_early_side(execution *e, dense b, bool wanted) {
    if (!wanted || b.columns != 1 || b.rows > LARGEST_KEPT_SIDE) return (early_side){NULL, NULL};
    scalar *copy = take_scratch(e, b.rows * sizeof *copy);
    if (copy) memcpy(copy, b.base, b.rows * sizeof *copy);
    return (early_side){copy ? b.base : NULL, copy};
}

INLINE void end_early_side(execution *e, early_side side, dense b, failed_step failed) {
    if (side.copy && failed) memcpy(b.base, side.copy, b.rows * sizeof *side.copy);
    release_scratch(e, side.copy);
}

/* ---- Solves ---- */

/* A Cholesky factor, as the triangle of the forward solve or of the backward one. */
INLINE matrix cholesky_triangle(const band *a, bool forwards) {
    bool transposed = is_lower_half(a) != forwards;
    return (matrix){.base = a->base,
                    .step = a->step,
                    .below = a->below,
                    .above = a->above,
                    .structure = TRIANGULAR,
                    .lower = is_lower_half(a),
                    .transposed = transposed,
                    .conjugated = IS_COMPLEX && transposed};
}

/* U of an LU, or its transpose, as far as exchanges of this length can have filled it. */
INLINE matrix triangle_of_u(const band *a, int64_t longest_exchange) {
    return (matrix){.base = a->base,
                    .step = a->step,
                    .above = min(a->above + longest_exchange, a->columns - 1),
                    .structure = TRIANGULAR};
}

/* B = op(A)^-1 B for a triangular band. Each column gets the bits of tbsv. */
void solve_triangular_band(execution *e, const matrix *a, dense b) PER_TYPE(solve_triangular_band);

/* Takes such a solve of one side further, if it goes forwards and is not narrow. It has used `used`
 * columns of the factor, and `ready` are now complete. Returns how many it has used then. */
int64_t continue_forwards(const matrix *a, int64_t n, scalar *x, int64_t used, int64_t ready)
    PER_TYPE(continue_forwards);
