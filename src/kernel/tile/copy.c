/* Copying the bits of runs. A run that is no whole number of pieces ends with one that overlaps. */
#include "kernel/tile/kernels.h"
#include "simd/codes.h"
#include "simd/lanes.h"

/* From so many bytes, a run is worth streaming, and worth the C library's copy. */
enum { STREAMED_RUN = 1024, LONG_RUN = 8192 };
enum { STRETCHES_AHEAD = 3 };
enum { WHOLE = -1, STREAMED = -2 }; /* in place of a piece's size */

INLINE void copy_piece(char *to, const char *from, int piece) {
    typedef char two_quads __attribute__((vector_size(32), aligned(1), may_alias));
    typedef char four_quads __attribute__((vector_size(64), aligned(1), may_alias));
    if (piece == 64) *(four_quads *)to = *(const four_quads *)from;
    if (piece == 32) *(two_quads *)to = *(const two_quads *)from;
    if (piece < 32) memcpy(to, from, piece);
}

INLINE void copy_run(char *to, const char *from, int64_t bytes, int piece) {
    int64_t done = 0;
    if (piece == WHOLE) {
        memcpy(to, from, bytes);
    } else if (piece == STREAMED) {
        done = (int64_t)(-(uintptr_t)to % 64);
        memcpy(to, from, done);
        for (int64_t end = done + ((bytes - done) & -64); done < end; done += VEC_BYTES)
            v_stream((float *)(to + done), as_floats(load_codes(32, from + done)));
        memcpy(to + done, from + done, bytes - done);
    } else {
        copy_piece(to, from, piece);
        if (piece == VEC_BYTES)
            for (done = piece - (int64_t)((uintptr_t)to % piece); done < bytes - piece;
                 done += piece)
                copy_piece(to + done, from + done, piece);
        copy_piece(to + bytes - piece, from + bytes - piece, piece);
    }
}

/* The processor does not foresee short stretches of stores that lie far apart. */
INLINE void prefetch_stretch(const char *to, int64_t bytes) {
    for (int64_t b = 0; b < bytes; b += 64) __builtin_prefetch(to + b, 1);
}

/* One run more takes in the last line, wherever they start. */
INLINE int64_t stretch_of(const runs *r, int bits) {
    bool is_short = r->to.inner == r->length && r->outer > 1 && r->from.outer < r->from.inner;
    return r->manner.prefetches && is_short ? bytes_of(bits, (r->inner + 1) * r->length) : 0;
}

INLINE void copy_bytes(const runs *r, int bits, int64_t bytes, int piece) {
    byte_places to = in_bytes(&r->to, bits), from = in_bytes(&r->from, bits);
    int64_t count = r->inner;
    int64_t stretch = stretch_of(r, bits);
    for (int64_t o = r->outer; o > 0; o--, to.start += to.outer, from.start += from.outer) {
        if (piece > 0 && bytes == piece) {
            prefetch_stretch(to.start + STRETCHES_AHEAD * to.outer, stretch);
#pragma GCC unroll 4
            for (int64_t i = 0; i < count; i++)
                copy_piece(to.start + i * to.inner, from.start + i * from.inner, piece);
        } else {
            for (int64_t i = 0; i < count; i++)
                copy_run(to.start + i * to.inner, from.start + i * from.inner, bytes, piece);
        }
    }
}

/* Piece k is the quads at from + k*step and `second` bytes after that. */
INLINE void gather_pieces(char *to, const char *from, int64_t step, int64_t second, range pieces,
                          bool streams) {
    from += pieces.begin * step;
#pragma GCC unroll 4
    for (int64_t k = pieces.begin; k < pieces.end; k++, from += step)
        if (streams)
            stream_quads(to + k * STRIP_BYTES, load_quads(from, from + second));
        else
            store_quads(to + k * STRIP_BYTES, load_quads(from, from + second));
}

/* Gathers the rows of strips into adjacent memory that starts on a quad, with aligned stores. Only
 * whole cache lines pass the caches by. */
INLINE void gather_strips(const runs *r, int bits, bool streams) {
    byte_places to = in_bytes(&r->to, bits), from = in_bytes(&r->from, bits);
    int64_t rows = r->inner;
    int64_t stretch = streams ? 0 : stretch_of(r, bits);
    for (int64_t o = r->outer; o > 0; o--, to.start += to.outer, from.start += from.outer) {
        int64_t lead = (int64_t)((uintptr_t)to.start & 16);
        char *t = to.start + lead;
        const char *f = from.start + lead;
        int64_t second = lead ? from.inner - 16 : 16;
        int64_t count = rows - lead / 16;
        int64_t first = streams ? min((uintptr_t)t % 64 != 0, count) : 0;
        int64_t last = streams ? count - (count - first) % 2 : count;
        prefetch_stretch(to.start + STRETCHES_AHEAD * to.outer, stretch);
        if (lead) memcpy(to.start, from.start, 16);
        if (first) gather_pieces(t, f, from.inner, second, (range){0, 1}, false);
        gather_pieces(t, f, from.inner, second, (range){first, last}, streams);
        if (last < count) gather_pieces(t, f, from.inner, second, (range){last, last + 1}, false);
        if (lead) memcpy(t + count * STRIP_BYTES, f + count * from.inner, 16);
    }
}

/* Whether the runs follow each other in the destination, from such a boundary. */
INLINE bool joins_on(const runs *r, int bits, int boundary) {
    uintptr_t start = (uintptr_t)r->to.data + bytes_of(bits, r->to.first);
    return r->to.inner == r->length && (start | bytes_of(bits, r->to.outer)) % boundary == 0;
}

INLINE void copy_nibble(uint8_t *to, int64_t t, const uint8_t *from, int64_t f) {
    int code = from[f >> 1] >> (f & 1) * 4 & 15;
    to[t >> 1] = t & 1 ? (to[t >> 1] & 15) | code << 4 : (to[t >> 1] & 0xf0) | code;
}

/* Each of 16 bytes is the high half of the source's and the low half of the next. */
INLINE void join_halves(uint8_t *to, const uint8_t *from) {
    typedef uint16_t piece __attribute__((vector_size(16), aligned(1), may_alias));
    *(piece *)to =
        (*(const piece *)from >> 4 & 0x0f0f) | (*(const piece *)(from + 1) << 4 & 0xf0f0);
}

INLINE void copy_nibble_run(uint8_t *to, int64_t t, const uint8_t *from, int64_t f, int64_t count) {
    if (t & 1) {
        copy_nibble(to, t++, from, f++);
        count--;
    }
    if (count & 1) copy_nibble(to, t + count - 1, from, f + count - 1);
    int64_t bytes = count >> 1;
    to += t >> 1;
    from += f >> 1;
    if (bytes == 0) return;
    if (f % 2 == 0)
        memcpy(to, from, bytes);
    else if (bytes < 16)
        for (int64_t b = 0; b < bytes; b++) to[b] = from[b] >> 4 | from[b + 1] << 4;
    else
        for (int64_t b = 0; b < bytes; b += 16)
            join_halves(to + min(b, bytes - 16), from + min(b, bytes - 16));
}

NOT_INLINE void copy_nibbles(runs r) {
    for (int64_t o = 0; o < r.outer; o++)
        for (int64_t i = 0; i < r.inner; i++)
            copy_nibble_run((uint8_t *)r.to.data, r.to.first + o * r.to.outer + i * r.to.inner,
                            (const uint8_t *)r.from.data,
                            r.from.first + o * r.from.outer + i * r.from.inner, r.length);
}

void PER_ISA(copy_runs)(const runs *r) {
    int bits = bits_of(r->to.type);
    int64_t bytes = bytes_of(bits, r->length);
    bool gathers = MOST_QUADS == 2 && bytes == STRIP_BYTES && joins_on(r, bits, 16);
    if (bits == 4 && (r->length % 2 || !starts_on_bytes(&r->to) || !starts_on_bytes(&r->from)))
        copy_nibbles(*r);
    else if (gathers && r->manner.streams)
        gather_strips(r, bits, true);
    else if (gathers && !joins_on(r, bits, 32))
        gather_strips(r, bits, false);
    else if (bytes == STRIP_BYTES)
        copy_bytes(r, bits, STRIP_BYTES, VEC_BYTES < 32 ? VEC_BYTES : 32);
    else if (bytes >= STREAMED_RUN && r->manner.streams)
        copy_bytes(r, bits, bytes, STREAMED);
    else if (bytes >= LONG_RUN)
        copy_bytes(r, bits, bytes, WHOLE);
    else if (bytes >= VEC_BYTES)
        copy_bytes(r, bits, bytes, VEC_BYTES);
    else
        UNROLLED (log2, __builtin_ctz(VEC_BYTES))
            if (bytes >> log2 == 1) copy_bytes(r, bits, bytes, 1 << log2);
    if (r->manner.streams) v_stream_fence();
}
