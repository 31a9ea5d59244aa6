/* Transposing, in blocks that read a quad of each source run. The last ones overlap the others. */
#include "kernel/tile/kernels.h"
#include "simd/lanes.h"

/* Steps are in bytes. The even or odd nibbles of two runs are first paired into a run of bytes. */
INLINE void transpose_block(int bits, char *to, int64_t to_step, const char *from,
                            int64_t from_step, bool is_wide, bool odd) {
    int size = bits == 4 ? 1 : bits / 8;
    int count = 16 / size;
    int64_t second = is_wide ? QUAD_BITS / bits * from_step : 0;
    quads v[16];
    UNROLLED (k, count) {
        v[k] = load_quads(from, from + second);
        if (bits == 4) {
            from += from_step;
            quads next = load_quads(from, from + second);
            v[k] = odd ? v[k] >> 4 | (next & 0xf0) : (v[k] & 15) | next << 4;
        }
        if (k + 1 < count) from += from_step;
    }
    transpose_lanes(size, v);
    if (is_wide)
        UNROLLED (k, count) store_quads(to + k * to_step, v[k]);
    else
        UNROLLED (k, count) store_first_quad(to + k * to_step, v[k]);
}

INLINE void transpose_as(int bits, const runs *given) {
    const runs r = *given;
    int64_t height = QUAD_BITS / bits;
    bool is_wide = r.length >= MOST_QUADS * height;
    int64_t width = is_wide ? MOST_QUADS * height : height;
    byte_places to = in_bytes(&r.to, bits), from = in_bytes(&r.from, bits);
    int64_t ahead = max(height, 16); /* runs of the destination */
    int passes = bits == 4 ? 2 : 1;
    for (int64_t o = r.outer; o > 0; o--, to.start += to.outer, from.start += from.outer)
        for (int64_t top = 0; top < r.inner; top += height)
            for (int64_t left = 0; left < r.length; left += width) {
                int64_t i = min(top, r.inner - height);
                int64_t j = min(left, r.length - width);
                char *corner = to.start + bytes_of(bits, j) + i * to.inner;
                if (r.manner.prefetches && !(left & width))
                    for (int k = 0; k < height; k++)
                        __builtin_prefetch(corner + (k + ahead) * to.inner, 1);
                for (int odd = 0; odd < passes; odd++)
                    transpose_block(bits, corner + odd * to.inner, passes * to.inner,
                                    from.start + bytes_of(bits, i) + j * from.inner, from.inner,
                                    is_wide, odd);
            }
}

void PER_ISA(transpose_runs)(const runs *r) { WITH_WIDTH_OF(bits_of(r->to.type), transpose_as, r); }
