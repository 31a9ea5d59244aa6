/* HiFloat8 to and from bf16, by tables of 16 bytes. Below its sign, a code has a prefix, the sign n
 * of the exponent, the bits of the exponent's magnitude e below the leading one, and the mantissa:
 *
 *     bits 6 to 0      e          mantissa    row = bits 6 to 3
 *     0 0 0 0 k k k    23 - k     none        0          2^(k - 23), but 0 or NaN if k is 0
 *     0 0 0 1 m m m    0          3 bits      1
 *     0 0 1 n m m m    1          3 bits      2, 3
 *     0 1 n e m m m    2 to 3     3 bits      4 to 7
 *     1 0 n e e m m    4 to 7     2 bits      8 to 11
 *     1 1 n e e e m    8 to 15    1 bit       12 to 15   1.5 * 2^15 stands for Inf */
#pragma once

#include "simd/x86/avx/shorts.h"

enum {
    HIF8_MOST_EXPONENT = 15,   /* also the largest e that has a mantissa */
    HIF8_LEAST_EXPONENT = -22, /* that of k = 1 */
};

/* The steps of encode_hif8, for finite numbers. Ties go away from zero, so the lower half of an f32
 * cannot change its code. */
INLINE shorts hif8_of_bf16(shorts x, bool saturates) {
    /* Half the last place of the mantissa, in units of a bf16's. This table goes by e / 2. */
    static const uint8_t half_steps[16] = {
        8,  8,          /* e = 0 to 3 */
        16, 16,         /* 4 to 7 */
        32, 32, 32, 32, /* 8 to 15 */
        64, 64, 64, 64, /* 16 to 22 */
    };
    /* code = offset + e * steps + mantissa, where a binade has that many steps. These two tables
     * also go by e / 2, plus 8 if the exponent is negative. */
    static const uint8_t steps[16] = {
        8, 8, 4, 4, 2, 2, 2, 2, /* positive */
        8, 8, 4, 4, 2, 2, 2, 2, /* negative */
    };
    static const uint8_t offsets[16] = {
        8,  16, 48, 48, 80, 80, 80, 80, /* positive */
        16, 32, 64, 64, 96, 96, 96, 96, /* negative: with the bit n */
    };
    shorts given = x & all(BF16_MAGNITUDE);
    int ceiling = bf16_power(HIF8_MOST_EXPONENT) + (saturates ? 0 : BF16_HALF);
    shorts size = at_least(at_most(given, ceiling), bf16_power(HIF8_LEAST_EXPONENT));

    /* Rounding may carry into the exponent, which is therefore read again. */
    size += looked_up(half_steps, absolute((size >> BF16_MANTISSA) - all(F32_BIAS)) >> 1);
    shorts exponent = (size >> BF16_MANTISSA) - all(F32_BIAS);
    shorts e = absolute(exponent);
    shorts index = e >> 1 | (exponent >> 15 & all(8));

    shorts code = ((e << BF16_MANTISSA | (size & all(BF16_FRACTION))) * looked_up(steps, index) >>
                   BF16_MANTISSA) +
                  looked_up(offsets, index);
    code = where_above(e, HIF8_MOST_EXPONENT, all(1 - HIF8_LEAST_EXPONENT) - e, code) |
           (x >> 8 & all(0x80));
    /* Below half the least number, the code is 0 without a sign: with one, it would be NaN. */
    return where_above(given, bf16_power(HIF8_LEAST_EXPONENT - 1) - 1, code, all(0));
}

/* The codes have their signs extended. The eight of a row are evenly spaced as bf16, so
 *
 *     bf16 = (least exponent of the row << 7) + step * (bits 2 to 0).
 *
 * Where the exponent is negative a larger e is a smaller number, so its bits are flipped first. */
INLINE shorts bf16_of_hif8(shorts code) {
    static const uint8_t steps[16] = {
        128,                         /* row 0: a whole binade */
        16,  16, 16, 16, 16, 16, 16, /* 3 bits of mantissa */
        32,  32, 32, 32,             /* 2 bits */
        64,  64, 64, 64,             /* 1 bit */
    };
    static const uint8_t flipped[16] = {[10] = 4, [11] = 4, [14] = 6, [15] = 6};
    static const uint8_t exponents[16] = {
        F32_BIAS - 23, F32_BIAS,      F32_BIAS + 1,  F32_BIAS - 1,  /* rows 0 to 3 */
        F32_BIAS + 2,  F32_BIAS + 3,  F32_BIAS - 2,  F32_BIAS - 3,  /* 4 to 7 */
        F32_BIAS + 4,  F32_BIAS + 6,  F32_BIAS - 5,  F32_BIAS - 7,  /* 8 to 11 */
        F32_BIAS + 8,  F32_BIAS + 12, F32_BIAS - 11, F32_BIAS - 15, /* 12 to 15 */
    };
    shorts size = code & all(0x7f);
    shorts row = size >> 3;
    shorts x = ((code & all(7)) ^ looked_up(flipped, row)) * looked_up(steps, row) +
               (looked_up(exponents, row) << BF16_MANTISSA);
    x = where_above(x, bf16_power(HIF8_MOST_EXPONENT), all(BF16_INF), x) | (code & all(BF16_SIGN));
    /* Two codes are left. 0 stays 0, and NaN is 0xff80, which a shift makes bf16's 0x7fc0. */
    return where_above(size, 0, x, shifted_down(code, 1));
}
