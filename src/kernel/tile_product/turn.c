/* Turning the columns of a panel into rows. Unlike a move, this reads only a few columns at a time,
 * and each to its end, since columns that lie whole pages apart share one set of the L1 cache. */
#include "kernel/tile_product/kernels.h"
#include "simd/code_pairs.h"
#include "simd/lanes.h"

typedef uint32_t quads_of_words __attribute__((vector_size(sizeof(quads))));

/* Each quad is a square of its own. Two columns of nibbles are first paired into one of bytes:
 * their even terms, or their odd ones. */
INLINE void turn_squares(int bits, bool odd, const char *from, int64_t step, char *to) {
    int size = bits == 4 ? 1 : bits / 8;
    int count = 16 / size;
    int row = PANEL * size;
    quads v[16];
    UNROLLED (k, count) {
        v[k] = *(const loose_quads *)from;
        if (bits == 4) {
            quads next = *(const loose_quads *)(from + step);
            if (odd) v[k] = (quads)((quads_of_words)v[k] >> 4);
            if (!odd) next = (quads)((quads_of_words)next << 4);
            v[k] = (v[k] & 15) | (next & 0xf0);
        }
        if (k + 1 < count)
            from = (const char *)in_register((const void *)(from + (bits == 4 ? 2 : 1) * step));
    }
    transpose_lanes(size, v);
    UNROLLED (k, count)
        UNROLLED (q, MOST_QUADS)
            memcpy(to + (q * count + k) * row + odd * row / 2, (const char *)&v[k] + 16 * q, 16);
}

INLINE void turn_as(int bits, const panel_columns *given, char *to) {
    const panel_columns c = *given;
    int64_t width = 128 / bits;
    for (int64_t j = 0; j < PANEL; j += width, to += 16) {
        for (int byte = 0; byte < c.bytes; byte += (int)sizeof(quads)) {
            const char *from = in_strips(c.codes + j * c.column_step, c.strip_step, byte);
            /* A line holds two strips' worth: of one column in DN, and of two in ZN. */
            const char *wanted = from + c.ahead + byte / STRIP_BYTES % 2 * c.column_step;
            UNROLLED (k, width / 2) __builtin_prefetch(wanted + 2 * k * c.column_step, 0, 2);
            turn_squares(bits, false, from, c.column_step, to + byte * PANEL);
            if (bits == 4) turn_squares(bits, true, from, c.column_step, to + byte * PANEL);
        }
    }
}

void PER_ISA(turn_panel)(const panel_columns *c, char *to) {
    WITH_WIDTH_OF(c->bits, turn_as, c, to);
}
