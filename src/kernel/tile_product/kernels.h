/* The kernels that the tile product adds to those of level 3. */
#pragma once

#include "kernel/family.h"
#include "tile/view.h"

/* B is read in panels of this many columns, which are whole strips in any type. */
enum { PANEL = 64 };

/* Some terms of B, in which byte b of row t is at codes + t*term_step + b/32*strip_step + b%32.
 * The columns are read and written as far as a multiple of PANEL. */
typedef struct {
    int64_t columns, terms;
    tsr_type type;
    const char *codes;
    int64_t term_step, strip_step;
    int64_t ahead;       /* the codes that lie this many bytes on are wanted soon */
    const float *scales; /* a row for each MX_BLOCK terms, or null */
    int64_t scales_ld;
    /* Each of these rows of A carries on its chains, which are a row of `out`. With no rows, B is
     * packed there for the block kernel, in strips that have room for `ld` terms. */
    int64_t rows;
    const float *a;
    int64_t lda;
    float *out;
    int64_t ld;
    bool resumes; /* or else the chains start from +0 */
    /* To multiply by e4m3, the kernel needs the scales raised 256-fold, or without them A. That
     * spares it a multiplication for each element. */
    bool is_raised;
} panel_product;

/* Whether the kernel can do that with codes of this type. */
INLINE bool has_panel_kernel(const panel_product *p, tsr_type type) {
    if (type == TSR_I32 || type == TSR_HIF8 || type == TSR_E8M0) return false;
    if (type == TSR_E4M3) return p->rows == 0 || p->is_raised;
    return !p->scales || bits_of(type) != 16;
}

/* PANEL columns of B, in which byte b of column j is at
 * codes + j*column_step + b/32*strip_step + b%32. */
typedef struct {
    int bits;
    int bytes; /* of each column: whole strips */
    const char *codes;
    int64_t column_step, strip_step, ahead;
} panel_columns;

/* The last step, on row-major buffers. With `old` for the C that was given,
 *
 *     out = act(sums + bias)                               if beta C is among the sums
 *     out = act(fma(scale, sums, beta old) + bias)         with scales
 *     out = act(beta old + bias)                           without sums
 *     out = act(alpha scale sums + beta old + bias)        for integer sums, in double */
typedef struct {
    int64_t rows, columns, ld;
    const void *sums, *old;
    float *out;
    const float *scales, *bias; /* either may be null */
    bool by_rows;               /* these two have a number for each row instead of each column */
    float alpha, beta;
    const uint32_t *integer_factors; /* if not null, alpha and beta, for arithmetic modulo 2^32 */
    bool rectifies;
    bool saturates;      /* C is f32, so no conversion follows that would do it */
    bool rounds_again;   /* `out` goes on to a narrower type */
    bool gives_integers; /* `old` and `out` hold i32 */
} product_ending;

typedef struct {
    void (*sweep_panels)(const panel_product *p);
    /* Multiplies each MX_BLOCK of a row's terms by its scale. Rows have room for whole blocks. */
    void (*scale_rows)(const tile_view *scales, int64_t rows, int64_t terms, float *a, int64_t ld);
    /* Multiplies rows by 256, unless that would not be exact. They have room for whole lines. */
    bool (*raise_rows)(int64_t rows, int64_t columns, float *x, int64_t ld);
    void (*turn_panel)(const panel_columns *c, char *to); /* into rows, one after the other */
    /* totals = sums, as integers, plus what they held if `resumes`. Both are of whole lines. */
    void (*add_to_totals)(int64_t rows, int64_t columns, const float *sums, int32_t *totals,
                          int64_t ld, bool resumes);
    void (*end_floats)(const product_ending *e);
    /* Needs the standard floating-point modes, and room in `out` for whole lines. */
    void (*end_integers)(const product_ending *e);
} tile_product_kernels;
