/* What the files of the bands share. */
#pragma once

#include "kernel/band/kernels.h"
#include "lapack/band/band.h"

#include <fenv.h>

KERNEL_FAMILY(band_kernels)

/* ---- Panels ---- */

/* Room for panels with so many columns, in a band with `width` rows below the diagonal, and for a
 * history of so many scalars. Its `values` are null if there is no memory. An odd number of lines
 * in a column spreads a row over the sets of a cache. */
INLINE band_panel take_panel(execution *e, int64_t columns, int64_t width, int64_t history) {
    int64_t ld = (divide_up(columns + width, LINE) | 1) * LINE;
    scalar *values = take_scratch(e, (columns * ld + history) * sizeof *values);
    return (band_panel){.width = columns,
                        .values = values,
                        .ld = ld,
                        .history = values && history > 0 ? values + columns * ld : NULL};
}

/* The panel from step j, in a factorisation with so many steps. */
INLINE band_panel panel_at(band_panel room, const band *a, int64_t width, int64_t j) {
    room.first = j;
    room.width = min(room.width, min(a->rows, a->columns) - j);
    room.rows = min(room.width + width, a->rows - j);
    return room;
}

/* What to prefetch while a window of this many elements is updated. The next panel brings in the
 * columns from j on, whose top is `above` their diagonal. */
INLINE band_forecast forecast_for(const band *a, int64_t window, int64_t j, int64_t above) {
    bool far = window * SCALAR_BYTES > machine()->operands.within_l2;
    if (far || j >= a->columns) return (band_forecast){.far = far};
    return (band_forecast){.first = band_element(a, j - above, j),
                           .step = a->step + 1,
                           .length = above + a->below + 1};
}

/* An update is shared from this time on. The columns of a smaller window move between the cores'
 * caches too often. */
enum { LEAST_SHARED_UPDATE_NS = 40000 };

INLINE int threads_for_update(execution *e, int64_t nanoseconds) {
    return nanoseconds < LEAST_SHARED_UPDATE_NS ? 1 : tsri_threads_worth(e, nanoseconds);
}

/* ---- Solves ---- */

/* A lone side goes along with the factorisation, which saves a pass over the band. A copy that is
 * larger than this would be mapped afresh by each call, which takes longer than that saves. */
enum { LARGEST_EARLY_SIDE = (16 << 20) / SCALAR_BYTES };

/* The caller releases what is `kept`. */
INLINE early_side take_early_side(execution *e, const dense *b) {
    if (b->columns != 1 || b->rows > LARGEST_EARLY_SIDE) return (early_side){NULL, NULL};
    scalar *kept = take_scratch(e, b->rows * sizeof *kept);
    return (early_side){kept ? b->base : NULL, kept};
}

/* If the factorisation fails, the side was never to be solved. It may have overflowed on the way,
 * so the flags that were clear before are then cleared again. */
INLINE int flags_clear_before(early_side side) {
    enum { HARMFUL = FE_INVALID | FE_OVERFLOW };
    return side.x ? HARMFUL & ~fetestexcept(HARMFUL) : 0;
}

/* For a factorisation by panels, which takes so long that a plain copy costs nothing. */
INLINE void keep_side(early_side side, int64_t n) {
    if (side.x) memcpy(side.kept, side.x, n * sizeof *side.x);
}

INLINE void restore_side(early_side side, int64_t n) {
    if (side.x) memcpy(side.x, side.kept, n * sizeof *side.x);
}

/* The forward sweep with a Cholesky factor, or the backward one. */
INLINE band_sweep cholesky_sweep(const band *a, bool forwards) {
    bool transposed = is_lower_half(a) != forwards;
    return (band_sweep){.a = {.base = a->base,
                              .step = a->step,
                              .below = a->below,
                              .above = a->above,
                              .structure = TRIANGULAR,
                              .lower = is_lower_half(a),
                              .transposed = transposed,
                              .conjugated = IS_COMPLEX && transposed},
                        .n = a->columns};
}

/* How many diagonals of fill-in a solve must read. gbtrf fills as many as its longest exchange, but
 * a caller may have made the factors. */
INLINE int64_t diagonals_filled(const band *a, int64_t longest_exchange) {
    bool is_full = longest_exchange >= a->below ||
                   !active_band_kernels()->is_zero_beyond(a, a->above + longest_exchange);
    return is_full ? a->below : longest_exchange;
}

/* The sweep with the U of an LU, which has so many diagonals of fill-in. */
INLINE band_sweep sweep_with_u(const band *a, int64_t filled) {
    return (band_sweep){.a = {.base = a->base,
                              .step = a->step,
                              .above = min(a->above + filled, a->columns - 1),
                              .structure = TRIANGULAR},
                        .n = a->columns};
}

/* Takes each column of B through these sweeps in turn. */
void run_sweeps(execution *e, const band_sweep *sweeps, int count, const dense *b)
    PER_TYPE(run_sweeps);

/* Takes a forward sweep of one side further, with a triangle that tbsv would solve by squares. It
 * has used `used` columns of the factor, and `ready` are complete. Returns how many it has used. */
int64_t continue_forwards(const matrix *a, int64_t n, scalar *x, int64_t used, int64_t ready)
    PER_TYPE(continue_forwards);
