/* Turning the columns of a panel into rows, without decoding them.
 *
 * Unlike a move's transpose, this reads only a few columns at a time, and each of them to its end.
 * Columns that lie whole pages apart share one set of the L1 cache, which cannot hold them all.
 *
 * The columns that are read together make one quad of each row. A load takes two quads of terms
 * from a column, where the registers allow, and each quad is transposed by itself:
 *
 *     a0 a1 a2 a3 | a4 a5 a6 a7          a0 b0 c0 d0 | a4 b4 c4 d4        rows 0 and 4
 *     b0 b1 b2 b3 | b4 b5 b6 b7    =>    a1 b1 c1 d1 | a5 b5 c5 d5        rows 1 and 5
 *     c0 c1 c2 c3 | c4 c5 c6 c7          a2 b2 c2 d2 | a6 b6 c6 d6        rows 2 and 6
 *     d0 d1 d2 d3 | d4 d5 d6 d7          a3 b3 c3 d3 | a7 b7 c7 d7        rows 3 and 7
 */
#include "kernel/tile_product/kernels.h"
#include "simd/code_pairs.h"
#include "simd/lanes.h"

enum { ONE_QUAD = sizeof(quads) / MOST_QUADS }; /* in bytes */

/* Two columns of nibbles become one of bytes, with their even terms or their odd ones. x86 has no
 * shift of bytes, so whole words are shifted, and what crosses over is masked off. */
INLINE quads paired_nibbles(quads first, quads second, bool odd) {
    typedef uint32_t quads_of_words __attribute__((vector_size(sizeof(quads))));
    if (odd)
        first = (quads)((quads_of_words)first >> 4);
    else
        second = (quads)((quads_of_words)second << 4);
    return (first & 0x0f) | (second & 0xf0);
}

/* `step` is the bytes between the columns. Nibbles take one call for the even terms, and one for
 * the odd. */
INLINE void turn_patch(int bits, bool odd, const char *from, int64_t step, char *to) {
    int lane_size = bits == 4 ? 1 : bits / 8;
    int count = ONE_QUAD / lane_size;
    int columns_per_load = bits == 4 ? 2 : 1;
    quads v[ONE_QUAD];
    UNROLLED (k, count) {
        v[k] = *(const loose_quads *)from;
        if (bits == 4) v[k] = paired_nibbles(v[k], *(const loose_quads *)(from + step), odd);
        if (k + 1 < count)
            from = (const char *)in_register((const void *)(from + columns_per_load * step));
    }
    transpose_lanes(lane_size, v);

    /* Each lane of a column makes one row, or two rows of nibbles, of which the odd is the second.
     */
    int store_step = B_PANEL * lane_size;
    int within_step = odd ? store_step / 2 : 0;
    UNROLLED (k, count)
        UNROLLED (quad, MOST_QUADS)
            memcpy(to + (quad * count + k) * store_step + within_step,
                   (const char *)&v[k] + quad * ONE_QUAD, ONE_QUAD);
}

/* `bits` is a constant. */
INLINE void turn_as(int bits, const panel_columns *given, char *to) {
    const panel_columns panel = *given; /* a copy that no store can alias */
    int64_t width = 8 * ONE_QUAD / bits;
    for (int64_t j = 0; j < B_PANEL; j += width) {
        for (int byte = 0; byte < panel.bytes; byte += (int)sizeof(quads)) {
            const char *from =
                in_strips(panel.codes + j * panel.column_step, panel.strip_step, byte);
            /* A cache line holds two strips' worth: of one column in DN, and of two in ZN. So the
             * even columns and the odd ones take turns to be prefetched. */
            const char *wanted = from + panel.ahead + byte / STRIP_BYTES % 2 * panel.column_step;
            UNROLLED (k, width / 2) __builtin_prefetch(wanted + 2 * k * panel.column_step, 0, 2);
            turn_patch(bits, false, from, panel.column_step, to + byte * B_PANEL);
            if (bits == 4) turn_patch(bits, true, from, panel.column_step, to + byte * B_PANEL);
        }
        to += ONE_QUAD;
    }
}

void PER_ISA(turn_panel)(const panel_columns *panel, char *to) {
    assert(panel->bytes % STRIP_BYTES == 0);
    WITH_WIDTH_OF(panel->bits, turn_as, panel, to);
}
