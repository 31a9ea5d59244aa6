/* Tiles: matrices in blocked layouts and narrow formats, and products straight from them.
 * Include tessera.h, not this file. docs/tiles.md has pictures of the layouts.
 *
 * Every call runs on a CPU or a CUDA handle. The structs are always on the host, and the memory
 * that they point to is the handle's, aligned to its element's size. Destinations come first.
 *
 * A call touches nothing before the first element of its region or after the last, and changes no
 * bit outside that region. Its output must not overlap an input. */
#ifndef TESSERA_TILE_H
#define TESSERA_TILE_H

#ifdef __cplusplus
extern "C" {
#endif

/* Two 4-bit elements share a byte, the one with the even index in the low half. */
typedef enum tsr_type {
    TSR_F32 = 0,
    TSR_F16 = 1,
    TSR_BF16 = 2,
    TSR_I32 = 3,
    TSR_I8 = 4,
    TSR_E4M3 = 5,  /* OCP 8-bit: up to 448, with NaN but no Inf */
    TSR_E5M2 = 6,  /* OCP 8-bit: up to 57344 */
    TSR_HIF8 = 7,  /* HiFloat8: up to 32768, with 3 to 0 mantissa bits and one zero */
    TSR_E8M0 = 8,  /* the powers of two from 2^-127 to 2^127, and NaN */
    TSR_E2M1 = 9,  /* OCP 4-bit: up to 6 */
    TSR_E1M2 = 10, /* 4-bit: up to 1.75, in steps of 0.25 */
    /* For mixed.h alone. No tile has these. */
    TSR_F64 = 11,
    TSR_C32 = 12, /* tsr_cfloat */
    TSR_C64 = 13  /* tsr_cdouble */
} tsr_type;

/* The index of element (i, j), with w the number of elements in 32 bytes. */
typedef enum tsr_layout {
    TSR_ND = 0, /* i*pitch + j                              pitch >= cols */
    TSR_DN = 1, /* j*pitch + i                              pitch >= rows */
    TSR_NZ = 2, /* (j/w*pitch + i)*w + j%w                  pitch >= rows */
    TSR_ZN = 3, /* (i/w*pitch + j)*w + i%w                  pitch >= cols */
    TSR_ZZ2 = 4 /* i/16*16*pitch + j/2*32 + i%16*2 + j%2    pitch >= cols, and even */
} tsr_layout;

/* A view of the caller's memory. `rows` and `cols` are the valid region; the pitch says how much
 * room lies around it. */
typedef struct tsr_tile {
    void *data;
    tsr_type type;
    tsr_layout layout;
    int64_t rows, cols, pitch;
} tsr_tile;

typedef enum tsr_pitch_rule {
    TSR_PITCH_TIGHT = 0,    /* the least that is legal */
    TSR_PITCH_COMPACT = 1,  /* that, rounded up to a multiple of 16 */
    TSR_PITCH_STAGGERED = 2 /* one more, or two in ZZ2, which avoids bank conflicts */
} tsr_pitch_rule;

/* A pitch for a tile of this size. For one that will grow, give its capacity as the size.
 * These two return -1 for a bad argument, and tsr_last_error() says why. */
int64_t tsr_tile_pitch(tsr_layout layout, int64_t rows, int64_t cols, tsr_pitch_rule rule);
/* The size of the tile's buffer, padding included. Its `data` may be null. */
int64_t tsr_tile_bytes(const tsr_tile *tile);

/* ---- Moves ----
 *
 * Any layout and type goes to any other. Between equal types the bits are copied. A conversion
 * rounds once, to nearest, whatever the floating-point modes: ties go to even, but away from zero
 * in hif8 and e8m0. Subnormals are kept. Zero and negative numbers are NaN in e8m0. The 4-bit and
 * integer types always saturate, and take NaN to code 0. */

/* What becomes of Inf, and of a number that rounds to more than the type's largest. */
typedef enum tsr_overflow {
    TSR_OVERFLOW_TO_INF = 0,  /* Inf, or NaN in e4m3 and e8m0 */
    TSR_OVERFLOW_SATURATE = 1 /* the largest number of its sign, as with NVIDIA's SATFINITE */
} tsr_overflow;

/* dst(row+i, col+j) = src(i, j) over src's valid region, which must land within dst's. */
tsr_status tsr_tile_insert(tsr_handle h, const tsr_tile *dst, int64_t row, int64_t col,
                           const tsr_tile *src, tsr_overflow overflow);
/* dst(i, j) = src(row+i, col+j) over dst's valid region, which must come from within src's. */
tsr_status tsr_tile_extract(tsr_handle h, const tsr_tile *dst, const tsr_tile *src, int64_t row,
                            int64_t col, tsr_overflow overflow);
/* dst = src, which have the same shape. */
tsr_status tsr_tile_copy(tsr_handle h, const tsr_tile *dst, const tsr_tile *src,
                         tsr_overflow overflow);

typedef enum tsr_fill_part {
    TSR_FILL_VALID = 0,
    TSR_FILL_BUFFER = 1 /* the padding too: all of tsr_tile_bytes(dst) */
} tsr_fill_part;

/* Sets every element to `value`, converted as with TSR_OVERFLOW_TO_INF. */
tsr_status tsr_tile_fill(tsr_handle h, const tsr_tile *dst, double value, tsr_fill_part part);

/* ---- Block scales: MXFP8 and MXFP4 (OCP Microscaling 1.0) ----
 *
 * Each row, or each column, is cut into blocks of 32 elements, of which the last may be short. A
 * block stands for its elements, which are e4m3, e5m2 or e2m1, times one e8m0 scale. `scales` has
 * a row for each of those rows or columns, and a column for each block. */

typedef enum tsr_axis {
    TSR_ALONG_ROWS = 0,   /* scales is rows by ceil(cols/32), as for A in a product */
    TSR_ALONG_COLUMNS = 1 /* scales is cols by ceil(rows/32), as for B */
} tsr_axis;

/* With v the block's largest magnitude, and L the largest number of the elements' type: */
typedef enum tsr_scale_rule {
    TSR_SCALE_FLOOR = 0, /* 2^(floor(log2 v) - floor(log2 L)), the standard's, which may clip v */
    TSR_SCALE_CEIL = 1   /* 2^ceil(log2(v / L)), which does not */
} tsr_scale_rule;

/* Splits src, of any type, into elements of the same shape and their scales. A scale is clamped to
 * e8m0's range, and elements saturate. A block of zeros gets scale code 0; one with a NaN or Inf
 * gets a NaN scale and elements of code 0. */
tsr_status tsr_tile_quantize(tsr_handle h, const tsr_tile *dst, const tsr_tile *scales,
                             const tsr_tile *src, tsr_axis axis, tsr_scale_rule rule);
/* dst = each element of src times its scale, converted to any type. */
tsr_status tsr_tile_dequantize(tsr_handle h, const tsr_tile *dst, const tsr_tile *src,
                               const tsr_tile *scales, tsr_axis axis, tsr_overflow overflow);

/* ---- The product ---- */

typedef enum tsr_activation {
    TSR_NO_ACTIVATION = 0,
    TSR_RELU = 1 /* +0 for any number that is not above 0; NaN stays */
} tsr_activation;

/* Start from TSR_MATMUL_DEFAULTS. Later versions add members at the end, and go by `size`. */
typedef struct tsr_matmul_options {
    size_t size;
    float alpha, beta;          /* values, whatever the handle's pointer mode */
    int64_t row, col;           /* where in c the m by n result lands */
    const tsr_tile *a_scales;   /* e8m0, m by ceil(k/32), or null */
    const tsr_tile *b_scales;   /* e8m0, n by ceil(k/32), or null */
    const float *column_scales; /* n factors, one for each column of A B, or null */
    const float *bias;          /* n numbers, one for each column, or null */
    tsr_activation activation;
    tsr_overflow overflow; /* of the result, in any type of c */
} tsr_matmul_options;

#define TSR_MATMUL_DEFAULTS                                                                        \
    {                                                                                              \
        sizeof(tsr_matmul_options), 1, 0, 0, 0, NULL, NULL, NULL, NULL, TSR_NO_ACTIVATION,         \
            TSR_OVERFLOW_TO_INF                                                                    \
    }

/* C = act(alpha A B + beta C + bias), with A m by k and B k by n, all three in any layout and type.
 * Null options are the defaults. With alpha = 0 or k = 0, neither A, B nor any scale is read; with
 * beta = 0, C is not.
 *
 * Elements are converted to f32, multiplied by their block scales, and summed in f32. The result
 * is then converted to C's type. On the CPU, an element of it does not depend on the layouts or on
 * the call's other rows and columns; without scales, alpha A B + beta C has the bits of
 * batch-invariant sgemm.
 *
 * Two i8 operands without block scales are summed exactly in i32, so k is then at most 131071. The
 * rest of the formula is worked out in double, and rounded once, to C's type. */
tsr_status tsr_tile_matmul(tsr_handle h, const tsr_tile *c, const tsr_tile *a, const tsr_tile *b,
                           const tsr_matmul_options *options);

#ifdef __cplusplus
}
#endif

#endif
