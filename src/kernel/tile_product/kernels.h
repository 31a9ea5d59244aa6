/* The kernels that the product of tiles adds to those of level 3.
 *
 * C = A B is worked out by rows: registers run along a row of B and of C, and A's elements are
 * broadcast. A is decoded to f32 beforehand. B, which is the large operand, stays narrow until the
 * panel kernel has it in registers. That kernel then either multiplies it by a few rows of A, or
 * stores it as the packed strips that level 3's kernel wants:
 *
 *                           B, as codes
 *                         +------+------+        One term, a row of B, is decoded into
 *                  terms  |      |      |        a few registers, and times A(i, term)
 *                    |    |======|      |        it is added to the sums of each row i.
 *         A, in f32  v    |      |      |
 *        +-----------+    +------+------+
 *        |     *     |    | sums |      |        The sums are level 3's chains.
 *        +-----------+    +------+------+
 *
 *     panel.c    the panel kernel
 *     turn.c     gives it rows, where B is stored by columns
 *     rows.c     multiplies decoded rows by powers of two
 *     ending.c   takes the sums to the result, short of its conversion
 */
#pragma once

#include "kernel/family.h"
#include "tile/view.h"

/* B is read in panels of this many columns, which are whole strips of NZ in any type. */
enum { B_PANEL = 64 };

/* The fastest decoding of e4m3 gives each value divided by this. So the panel kernel wants the
 * scales raised by as much, or A if there are none. That spares it a multiplication for each
 * element. */
enum { E4M3_RAISE_LOG2 = 8, E4M3_RAISE = 1 << E4M3_RAISE_LOG2 };

/* One pass of the panel kernel over some terms of B. The columns are read and written as far as a
 * multiple of B_PANEL. */
typedef struct {
    /* Byte b of B's row t is at codes + t*term_step + b/STRIP_BYTES*strip_step + b%STRIP_BYTES. */
    int64_t columns, terms;
    tsr_type type;
    const char *codes;
    int64_t term_step, strip_step;
    int64_t ahead; /* The codes that lie this many bytes on are wanted soon. */

    /* B's decoded scales: a row for each MX_BLOCK terms. They may be null. */
    const float *scales;
    int64_t scales_ld;

    /* Each of these rows of A carries on its chains, which are a row of `out`. With no rows, B is
     * instead packed into `out`, in strips that have room for `ld` terms. */
    int64_t rows;
    const float *a;
    int64_t lda;
    float *out;
    int64_t ld;
    bool resumes;   /* or else the chains start from +0 */
    bool is_raised; /* by E4M3_RAISE */
} panel_pass;

/* Whether the kernel can make this pass over codes of this type. Other codes are decoded first. */
INLINE bool has_panel_kernel(const panel_pass *pass, tsr_type type) {
    if (type == TSR_I32 || type == TSR_HIF8 || type == TSR_E8M0) return false;
    if (type == TSR_E4M3) return pass->rows == 0 || pass->is_raised;
    return !pass->scales || bits_of(type) != 16;
}

/* B_PANEL columns of a B that is stored by columns. Byte b of column j is at
 * codes + j*column_step + b/STRIP_BYTES*strip_step + b%STRIP_BYTES. */
typedef struct {
    int bits;  /* of an element */
    int bytes; /* of each column: a multiple of STRIP_BYTES */
    const char *codes;
    int64_t column_step, strip_step;
    int64_t ahead; /* The codes that lie this many bytes on are wanted soon. */
} panel_columns;

/* The last step, on row-major buffers. With `old` for the C that was given, and `act` for the
 * rectifier or for nothing:
 *
 *     out = act(sums + bias)                               if beta C is among the sums
 *     out = act(fma(scale, sums, beta old) + bias)         with scales
 *     out = act(beta old + bias)                           without sums
 *     out = act(alpha scale sums + beta old + bias)        for integer sums, in double
 *     out = alpha sums + beta old                          with integer factors, modulo 2^32 */
typedef struct {
    int64_t rows, columns, ld;
    const void *sums;           /* f32 or i32, or null */
    const void *old;            /* It is not read if beta is 0. */
    float *out;                 /* This may be either of those. */
    const float *scales, *bias; /* Either may be null. */
    bool by_rows;               /* Those two have a number for each row, instead of each column. */
    float alpha, beta;
    const uint32_t *integer_factors; /* If not null, these are alpha and beta. */
    bool rectifies;
    bool saturates;      /* C is f32, so no conversion follows that would do it. */
    bool rounds_again;   /* `out` goes on to a narrower type. */
    bool gives_integers; /* `old` and `out` hold i32. */
} product_ending;

/* Unless it says otherwise, a buffer's rows have room for whole cache lines. */
typedef struct {
    void (*pass_over_panels)(const panel_pass *pass);
    /* Writes the panel as rows of B_PANEL codes, one after the other. */
    void (*turn_panel)(const panel_columns *panel, char *to);
    /* Multiplies each MX_BLOCK of a row's terms by its scale. Rows have room for whole MX blocks.
     */
    void (*scale_rows)(const tile_view *scales, int64_t rows, int64_t terms, float *a, int64_t ld);
    /* Multiplies rows by E4M3_RAISE. If that would not be exact, it returns false instead. */
    bool (*raise_rows)(int64_t rows, int64_t columns, float *x, int64_t ld);
    /* totals = sums, as integers, plus what they held if `resumes`. */
    void (*add_to_totals)(int64_t rows, int64_t columns, const float *sums, int32_t *totals,
                          int64_t ld, bool resumes);
    /* This touches nothing beyond the columns, so its buffers may be C itself. */
    void (*end_floats)(const product_ending *ending);
    /* This needs the standard floating-point modes. */
    void (*end_integers)(const product_ending *ending);
} tile_product_kernels;
