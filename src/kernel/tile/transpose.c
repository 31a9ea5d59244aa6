/* Transposing runs, a patch at a time.
 *
 * A patch reads one quad from each of several runs of the source, and turns them with shuffles that
 * stay within quads. A wide patch has two quads to a register, from different runs. For 32-bit
 * elements, with a letter for each run of the source:
 *
 *     a0 a1 a2 a3 | e0 e1 e2 e3          a0 b0 c0 d0 | e0 f0 g0 h0
 *     b0 b1 b2 b3 | f0 f1 f2 f3    =>    a1 b1 c1 d1 | e1 f1 g1 h1
 *     c0 c1 c2 c3 | g0 g1 g2 g3          a2 b2 c2 d2 | e2 f2 g2 h2
 *     d0 d1 d2 d3 | h0 h1 h2 h3          a3 b3 c3 d3 | e3 f3 g3 h3
 *
 * Nibbles take two passes. Each pairs the even nibbles of two runs, or the odd ones, into one run
 * of bytes, and transposes those. The last patches overlap the others. Steps are in bytes. */
#include "kernel/tile/kernels.h"
#include "simd/lanes.h"

/* The destination is prefetched at least this many runs ahead. */
enum { RUNS_AHEAD = 16 };

INLINE quads paired_nibbles(quads first, quads second, bool odd) {
    return odd ? (first >> 4) | (second & 0xf0) : (first & 0x0f) | (second << 4);
}

INLINE void transpose_patch(int bits, char *to, int64_t to_step, const char *from,
                            int64_t from_step, bool is_wide, bool odd) {
    int lane_size = bits == 4 ? 1 : bits / 8;
    int count = QUAD_BYTES / lane_size;
    int64_t to_second_quad = is_wide ? QUAD_BITS / bits * from_step : 0;
    quads v[QUAD_BYTES];
    UNROLLED (k, count) {
        v[k] = load_quads(from, from + to_second_quad);
        if (bits == 4) {
            from += from_step;
            v[k] = paired_nibbles(v[k], load_quads(from, from + to_second_quad), odd);
        }
        if (k + 1 < count) from += from_step;
    }
    transpose_lanes(lane_size, v);
    if (is_wide) {
        UNROLLED (k, count) store_quads(to + k * to_step, v[k]);
    } else {
        UNROLLED (k, count) store_first_quad(to + k * to_step, v[k]);
    }
}

/* `bits` is a constant. A patch covers `width` elements of `height` runs of the destination. */
INLINE void transpose_as(int bits, const runs *given) {
    const runs r = *given; /* a copy that no store can alias */
    int64_t height = QUAD_BITS / bits;
    assert(r.length >= height && r.inner >= height);
    bool is_wide = r.length >= MOST_QUADS * height;
    int64_t width = is_wide ? MOST_QUADS * height : height;
    byte_places to = in_bytes(&r.to, bits);
    byte_places from = in_bytes(&r.from, bits);
    int64_t ahead = max(height, RUNS_AHEAD);
    int passes = bits == 4 ? 2 : 1;
    for (int64_t outer_left = r.outer; outer_left > 0; outer_left--) {
        for (int64_t top = 0; top < r.inner; top += height) {
            for (int64_t left = 0; left < r.length; left += width) {
                int64_t i = min(top, r.inner - height);
                int64_t j = min(left, r.length - width);
                char *target = to.start + bytes_of(bits, j) + i * to.inner;
                /* Two wide patches share their cache lines, so every other one prefetches. */
                if (r.manner.prefetches && (left & width) == 0) {
                    for (int k = 0; k < height; k++)
                        __builtin_prefetch(target + (k + ahead) * to.inner, 1);
                }
                const char *source = from.start + bytes_of(bits, i) + j * from.inner;
                for (int pass = 0; pass < passes; pass++)
                    transpose_patch(bits, target + pass * to.inner, passes * to.inner, source,
                                    from.inner, is_wide, pass != 0);
            }
        }
        to.start += to.outer;
        from.start += from.outer;
    }
}

void PER_ISA(transpose_runs)(const runs *r) {
    assert(r->to.type == r->from.type);
    WITH_WIDTH_OF(bits_of(r->to.type), transpose_as, r);
}
