/* The kernels that factor bands, and solve with the factors.
 *
 * A narrow band goes a column at a time in scalars, with its width as a constant (narrow_*.c). Each
 * pivot waits for the one before, so all that can be is kept off that chain, and the forward half
 * of a solve runs in its shadow. A medium one goes a column at a time in a few vectors
 * (medium_*.c).
 *
 * Any other band goes by panels (panel_*.c). Only a window on it is being changed at any time:
 *
 *        panel
 *       +-----+-----------+
 *       | \   | U U U U U |\ 0        The panel is copied to aligned memory, with zeros for the
 *       | L \ | U U U U U | U \       corner that lies outside the band, and is factored there.
 *       +-----+-----------+---+       The rows U beside it are transposed, so that they can be
 *       | L L | w w w w w   w |       exchanged and solved for in vectors (window_lu.c). The
 *       | L L | w w w w w   w |       rest of the window, w, stays in the band, where a register
 *       |\  L | w w w w w   w |       block subtracts L U from it (update.c). It ends at the last
 *       | 0 \ | w w w w w   w |       column that a pivot row has reached, so fill-in that was
 *       +-----+---------------+       not made costs nothing.
 *
 * In Cholesky, U is L^H, and only one half of the window exists. The panel of an upper half is
 * conjugated and transposed as it is copied, so both halves are factored as a lower one. With no
 * exchanges, the terms can also wait until a panel's turn comes, which is faster while a copy of
 * them fits in a cache (history.c).
 *
 * A solve with a few sides is tbsv's, except for an L with exchanges (multipliers.c). More sides go
 * one in each lane (lanes.c). */
#pragma once

#include "kernel/family.h"
#include "kernel/solve/kernels.h"
#include "lapack/band/bits.h"
#include "lapack/band/view.h"
#include "lapack/indices.h"

/* An LU under way. */
typedef struct {
    band a;
    indices pivots;
    int64_t longest_exchange; /* the furthest that a pivot row has been from the diagonal */
    int64_t columns_reached;  /* No pivot row so far has an element beyond these. */
    int64_t failed;           /* the info */
} band_elimination;

/* `width` columns from column `first`, and their `rows` from the diagonal down. In the copy,
 * element (i, k) is at values + i + k*ld. Its columns are aligned, and are whole lines. */
typedef struct {
    int64_t first, width, rows;
    scalar *values;
    int64_t ld;
    /* Cholesky has this room up to HISTORY_HALF_WIDTH, and then has no window to update. */
    scalar *history;
} band_panel;

/* A history is a ring of this many lines of rows, each with `width` terms. */
INLINE int64_t lines_in_history(int64_t width) { return divide_up(width, LINE); }

/* What an update prefetches as it works: `length` scalars from each of as many columns as it has
 * terms. As a rule they are those that the next panel brings into the window. But a window that is
 * `far`, beyond the L2 cache, prefetches its own columns. */
typedef struct {
    bool far;
    const scalar *first;
    int64_t step, length;
} band_forecast;

/* The side of a gbsv, pbsv or ptsv whose forward solve goes along with the factorisation, or else
 * two nulls. If that fails, the side must be as it was, so its elements are `kept` until then. */
typedef struct {
    scalar *x, *kept;
} early_side;

/* Half of a solve of order n: x = op(A)^-1 x with a triangular band. If there are pivots, A is the
 * L of an LU, each of whose steps starts with an exchange. */
typedef struct {
    matrix a;
    int64_t n;
    indices pivots;
    /* D of ptsv, or null. A backward sweep in lanes, of width 1, first divides x by it. */
    const real *divisors;
} band_sweep;

INLINE bool sweeps_forwards(const band_sweep *s) { return s->a.lower != s->a.transposed; }

/* Some rows of some sides. Row i is at x + (i - first)*ld, and is padded with zeros to whole lines.
 * But if ld is 1, they are one side. */
typedef struct {
    scalar *x;
    int64_t first, ld, sides;
} side_rows;

typedef struct {
    /* The whole factorisation, up to NARROW_HALF_WIDTH. The side becomes L^-1 x, with the bits of
     * tbsv's solve_narrow. */
    int64_t (*cholesky_narrow)(const band *a, early_side side);
    /* The whole factorisation, up to MEDIUM_HALF_WIDTH. */
    int64_t (*cholesky_medium)(const band *a);
    /* Copies a panel, factors it, and stores the columns before any that fails. Only with a
     * history does it prefetch. */
    int64_t (*cholesky_panel)(const band *a, const band_panel *panel, const band_forecast *ahead);
    /* Updates some columns of its window. They count from the panel's first, and begin at a
     * multiple of PANEL_GROUP. */
    void (*cholesky_update)(const band *a, const band_panel *panel, range columns,
                            band_forecast ahead);
    /* Both steps, without the copy. */
    int64_t (*cholesky_without_memory)(const band *a, const band_panel *panel);

    /* The whole of an LU, up to MEDIUM_MULTIPLIERS. The side gets apply_multipliers's bits. */
    void (*lu_by_columns)(band_elimination *lu, early_side side);
    /* The steps of a panel, as for Cholesky. */
    void (*lu_panel)(band_elimination *lu, const band_panel *panel);
    void (*lu_update)(const band_elimination *lu, const band_panel *panel, range columns,
                      band_forecast ahead);
    void (*lu_without_memory)(band_elimination *lu, const band_panel *panel);
    /* Sets the room for fill-in to 0 in these columns, as far as they exist. lu_by_columns does
     * that for itself. */
    void (*clear_fill)(const band *a, range columns);
    /* Whether U holds only zeros beyond this many diagonals above its main one. */
    bool (*is_zero_beyond)(const band *a, int64_t above);

    /* Some steps of x = L^-1 P x, and the whole of its transpose. */
    void (*apply_multipliers)(const band *a, indices pivots, range steps, scalar *x);
    void (*apply_multipliers_transposed)(const band *a, indices pivots, bool conjugated, scalar *x);
    /* Some steps of a sweep. `rows` has all the rows that they touch. */
    void (*sweep_in_lanes)(const band_sweep *sweep, range steps, const side_rows *rows);

    /* The whole of gtsv. */
    int64_t (*solve_tridiagonal)(scalar *below, scalar *diagonal, scalar *above, const dense *b);
    /* L D L^H. The side becomes L^-1 x. */
    int64_t (*factor_definite_tridiagonal)(int64_t n, real *diagonal, scalar *below,
                                           early_side side);
    /* The solve with those factors, or only its second half. */
    void (*solve_definite_tridiagonal)(const real *diagonal, const scalar *below, const dense *b,
                                       bool only_backwards);
} band_kernels;
