/* Copying runs of whole bytes. The method follows from the length of a run. Most runs are short, so
 * the choice is made once for them all. */
#include "kernel/tile/kernels.h"
#include "simd/codes.h"
#include "simd/lanes.h"

run_kernel PER_ISA(copy_nibbles);

enum {
    /* From this many bytes, a run has enough whole cache lines to be worth streaming. */
    STREAMED_RUN_BYTES = 1024,
    /* From this many, it repays a call of the C library's copy. */
    LONG_RUN_BYTES = 8192,
};

/* ---- One run ---- */

typedef enum { IN_PIECES, BY_THE_LIBRARY, PAST_THE_CACHES } copy_method;

/* `piece` is a constant power of two, up to VEC_BYTES. The vector types keep a wide piece in one
 * register. */
INLINE void copy_piece(char *to, const char *from, int piece) {
    typedef char two_quads __attribute__((vector_size(32), aligned(1), may_alias));
    typedef char four_quads __attribute__((vector_size(64), aligned(1), may_alias));
    if (piece == sizeof(four_quads))
        *(four_quads *)to = *(const four_quads *)from;
    else if (piece == sizeof(two_quads))
        *(two_quads *)to = *(const two_quads *)from;
    else
        memcpy(to, from, piece);
}

/* A first piece and a last one, which may overlap. Only whole registers can leave a gap between
 * them, which is filled with aligned stores. */
INLINE void copy_in_pieces(char *to, const char *from, int64_t bytes, int piece) {
    assert(bytes >= piece && (piece == VEC_BYTES || bytes < 2 * piece));
    int64_t last = bytes - piece;
    copy_piece(to, from, piece);
    if (piece == VEC_BYTES) {
        for (int64_t at = piece - (int64_t)((uintptr_t)to % piece); at < last; at += piece)
            copy_piece(to + at, from + at, piece);
    }
    copy_piece(to + last, from + last, piece);
}

/* Only whole cache lines pass the caches by. */
INLINE void copy_past_caches(char *to, const char *from, int64_t bytes) {
    int64_t done = (int64_t)(-(uintptr_t)to % CACHE_LINE_BYTES);
    memcpy(to, from, done);
    int64_t end = done + ((bytes - done) & -CACHE_LINE_BYTES);
    for (; done < end; done += VEC_BYTES)
        v_stream((float *)(to + done), as_floats(load_codes(32, from + done)));
    memcpy(to + done, from + done, bytes - done);
}

INLINE void copy_run(char *to, const char *from, int64_t bytes, copy_method method, int piece) {
    if (method == BY_THE_LIBRARY)
        memcpy(to, from, bytes);
    else if (method == PAST_THE_CACHES)
        copy_past_caches(to, from, bytes);
    else
        copy_in_pieces(to, from, bytes, piece);
}

/* ---- Prefetching the destination ----
 *
 * A stretch is the runs of one inner loop, where they follow each other in the destination. The
 * processor does not foresee short stretches of stores that lie far apart. */

enum { STRETCHES_AHEAD = 3 };

/* How many bytes of a stretch to prefetch, which may be none. They are one run more than it has, so
 * as to take in its last cache line wherever it starts. */
INLINE int64_t bytes_to_prefetch(const runs *r, int bits) {
    bool has_stretches = r->to.inner == r->length && r->outer > 1 && r->from.outer < r->from.inner;
    return r->manner.prefetches && has_stretches ? bytes_of(bits, (r->inner + 1) * r->length) : 0;
}

INLINE void prefetch_stretch(const byte_places *to, int64_t bytes) {
    const char *wanted = to->start + STRETCHES_AHEAD * to->outer;
    for (int64_t at = 0; at < bytes; at += CACHE_LINE_BYTES) __builtin_prefetch(wanted + at, 1);
}

/* ---- All the runs, each of `bytes` ---- */

INLINE void copy_each(const runs *r, int bits, int64_t bytes, copy_method method, int piece) {
    byte_places to = in_bytes(&r->to, bits);
    byte_places from = in_bytes(&r->from, bits);
    int64_t count = r->inner;
    int64_t prefetched = bytes_to_prefetch(r, bits);
    for (int64_t left = r->outer; left > 0; left--) {
        if (method == IN_PIECES && bytes == piece) {
            prefetch_stretch(&to, prefetched);
            /* Near the speed of the caches, the loop's own instructions are the limit. */
#pragma GCC unroll 4
            for (int64_t i = 0; i < count; i++)
                copy_piece(to.start + i * to.inner, from.start + i * from.inner, piece);
        } else {
            for (int64_t i = 0; i < count; i++)
                copy_run(to.start + i * to.inner, from.start + i * from.inner, bytes, method,
                         piece);
        }
        to.start += to.outer;
        from.start += from.outer;
    }
}

/* ---- Runs as wide as a strip, into adjacent memory, with aligned stores ----
 *
 * A run is two quads. If the destination starts in the middle of 32 bytes, each store takes the
 * second quad of one run and the first of the next:
 *
 *     runs       a a   b b   c c   d d
 *     stores     a | a b | b c | c d | d
 */

/* Store k has the quad at from + k*step, and the one `second` bytes after that. */
INLINE void store_quad_pairs(char *to, const char *from, int64_t step, int64_t second, range stores,
                             bool streams) {
    from += stores.begin * step;
#pragma GCC unroll 4
    for (int64_t k = stores.begin; k < stores.end; k++) {
        if (streams)
            stream_quads(to + k * STRIP_BYTES, load_quads(from, from + second));
        else
            store_quads(to + k * STRIP_BYTES, load_quads(from, from + second));
        from += step;
    }
}

/* `to` is on a quad, and the source has `rows` runs that are `step` bytes apart. */
INLINE void join_runs(char *to, const char *from, int64_t step, int64_t rows, bool streams) {
    int64_t lead = (int64_t)((uintptr_t)to & QUAD_BYTES);
    bool is_askew = lead != 0;
    int64_t second = is_askew ? step - QUAD_BYTES : QUAD_BYTES;
    int64_t stores = is_askew ? rows - 1 : rows;
    if (is_askew) memcpy(to, from, QUAD_BYTES);
    to += lead;
    from += lead;

    /* Only whole cache lines pass the caches by, and each takes two stores. */
    range body = {0, stores};
    if (streams) {
        if ((uintptr_t)to % CACHE_LINE_BYTES != 0) body.begin = min(1, stores);
        body.end -= length_of(body) % 2;
    }
    if (body.begin > 0) store_quad_pairs(to, from, step, second, (range){0, 1}, false);
    store_quad_pairs(to, from, step, second, body, streams);
    if (body.end < stores)
        store_quad_pairs(to, from, step, second, (range){body.end, body.end + 1}, false);

    if (is_askew) memcpy(to + stores * STRIP_BYTES, from + stores * step, QUAD_BYTES);
}

INLINE void join_each(const runs *r, int bits, bool streams) {
    byte_places to = in_bytes(&r->to, bits);
    byte_places from = in_bytes(&r->from, bits);
    int64_t rows = r->inner;
    int64_t prefetched = streams ? 0 : bytes_to_prefetch(r, bits);
    for (int64_t left = r->outer; left > 0; left--) {
        prefetch_stretch(&to, prefetched);
        join_runs(to.start, from.start, from.inner, rows, streams);
        to.start += to.outer;
        from.start += from.outer;
    }
}

/* Whether the destination is in stretches, each of which starts at a multiple of so many bytes. */
INLINE bool has_aligned_stretches(const runs *r, int bits, int alignment) {
    uintptr_t start = (uintptr_t)r->to.data + bytes_of(bits, r->to.first);
    return r->to.inner == r->length && (start | bytes_of(bits, r->to.outer)) % alignment == 0;
}

/* ---- The choice ---- */

INLINE void copy_strip_rows(const runs *r, int bits) {
    bool can_join = MOST_QUADS == 2 && has_aligned_stretches(r, bits, QUAD_BYTES);
    if (can_join && r->manner.streams)
        join_each(r, bits, true);
    else if (can_join && !has_aligned_stretches(r, bits, STRIP_BYTES))
        join_each(r, bits, false);
    else
        copy_each(r, bits, STRIP_BYTES, IN_PIECES,
                  VEC_BYTES < STRIP_BYTES ? VEC_BYTES : STRIP_BYTES);
}

/* Runs shorter than a register go in the largest pieces that they hold. */
INLINE void copy_short_runs(const runs *r, int bits, int64_t bytes) {
    UNROLLED (log2, __builtin_ctz(VEC_BYTES))
        if ((bytes >> log2) == 1) copy_each(r, bits, bytes, IN_PIECES, 1 << log2);
}

void PER_ISA(copy_runs)(const runs *r) {
    assert(r->to.type == r->from.type);
    int bits = bits_of(r->to.type);
    int64_t bytes = bytes_of(bits, r->length);
    if (bits == 4 && (r->length % 2 != 0 || !starts_on_bytes(&r->to) || !starts_on_bytes(&r->from)))
        PER_ISA(copy_nibbles)(r);
    else if (bytes == STRIP_BYTES)
        copy_strip_rows(r, bits);
    else if (bytes >= STREAMED_RUN_BYTES && r->manner.streams)
        copy_each(r, bits, bytes, PAST_THE_CACHES, 0);
    else if (bytes >= LONG_RUN_BYTES)
        copy_each(r, bits, bytes, BY_THE_LIBRARY, 0);
    else if (bytes >= VEC_BYTES)
        copy_each(r, bits, bytes, IN_PIECES, VEC_BYTES);
    else
        copy_short_runs(r, bits, bytes);
    if (r->manner.streams) v_stream_fence();
}
