/* Converting runs of any type to or from f32, one or two registers of f32 at a time. That many
 * elements are the width of a conversion. */
#include "kernel/tile/kernels.h"
#include "simd/short_codes.h"

run_kernel PER_ISA(copy_runs);

/* These conversions do most of their work in 16-bit lanes, so two registers of f32 share it. */
INLINE bool encodes_two_vectors(tsr_type to) { return bits_of(to) <= 8; }
INLINE bool decodes_two_vectors(tsr_type from) { return from == TSR_HIF8 || from == TSR_E8M0; }

/* How many elements are converted at once. */
INLINE int width_of(tsr_type to, tsr_type from) {
    return encodes_two_vectors(to) || decodes_two_vectors(from) ? 2 * LANES : LANES;
}

INLINE void convert_once(tsr_type to_type, char *to, tsr_type from_type, const char *from,
                         bool saturates, bool rounds_again) {
    float *values = (float *)to; /* if that is f32 */
    if (encodes_two_vectors(to_type)) {
        encode_two_vectors(to_type, to, (const float *)from, saturates);
    } else if (decodes_two_vectors(from_type)) {
        decode_two_vectors(from_type, values, from);
        if (!saturates) return;
        UNROLLED (k, 2) v_encode(TSR_F32, values + k * LANES, v_load(values + k * LANES), true);
    } else if (from_type == TSR_I32 && rounds_again) {
        v_store(values, floats_of_integer(shortened_integer(load_codes(32, from))));
    } else {
        v_encode(to_type, to, v_decode(from_type, from), saturates);
    }
}

/* ---- Runs whose length is a multiple of the width ---- */

/* How far ahead the source is prefetched, in bytes. The shorter the runs, the more of them are read
 * side by side, and the slower each advances. */
INLINE int64_t prefetch_distance(int64_t length) {
    enum { SHORT_RUN = 64, MIDDLING_RUN = 128 };
    if (length <= SHORT_RUN) return 4 * CACHE_LINE_BYTES;
    return length <= MIDDLING_RUN ? 16 * CACHE_LINE_BYTES : PAGE_BYTES;
}

/* The types are constants. */
INLINE void convert_as(tsr_type to_type, tsr_type from_type, const runs *given, bool saturates) {
    const runs r = *given; /* a copy that no store can alias */
    int to_bits = bits_of(to_type);
    int from_bits = bits_of(from_type);
    int width = width_of(to_type, from_type);
    assert(r.length > 0 && r.length % width == 0);
    int64_t ahead = prefetch_distance(r.length);
    byte_places to = in_bytes(&r.to, to_bits);
    byte_places from = in_bytes(&r.from, from_bits);
    for (int64_t left = r.outer; left > 0; left--) {
        for (int64_t i = 0; i < r.inner; i++) {
            char *target = to.start + i * to.inner;
            const char *source = from.start + i * from.inner;
            const char *end = source + bytes_of(from_bits, r.length);
            do {
                __builtin_prefetch(source + ahead);
                if (bytes_of(from_bits, width) > CACHE_LINE_BYTES)
                    __builtin_prefetch(source + ahead + CACHE_LINE_BYTES);
                convert_once(to_type, target, from_type, source, saturates, r.manner.rounds_again);
                target += bytes_of(to_bits, width);
                source += bytes_of(from_bits, width);
            } while (source < end);
        }
        to.start += to.outer;
        from.start += from.outer;
    }
}

INLINE bool has_inf(tsr_type type) {
    return type == TSR_F16 || type == TSR_BF16 || type == TSR_E5M2 || type == TSR_HIF8;
}

/* `type` is the one that is not f32. On the way to f32 only Inf can saturate, so the usual loop is
 * spared the question. */
INLINE void convert_either_way(tsr_type type, const runs *r) {
    if (r->to.type != TSR_F32)
        convert_as(type, TSR_F32, r, r->saturates);
    else if (has_inf(type) && r->saturates)
        convert_as(TSR_F32, type, r, true);
    else
        convert_as(TSR_F32, type, r, false);
}

static void convert_whole_runs(const runs *r) {
    switch (r->to.type == TSR_F32 ? r->from.type : r->to.type) {
    case TSR_F16: convert_either_way(TSR_F16, r); break;
    case TSR_BF16: convert_either_way(TSR_BF16, r); break;
    case TSR_I32: convert_either_way(TSR_I32, r); break;
    case TSR_I8: convert_either_way(TSR_I8, r); break;
    case TSR_E4M3: convert_either_way(TSR_E4M3, r); break;
    case TSR_E5M2: convert_either_way(TSR_E5M2, r); break;
    case TSR_HIF8: convert_either_way(TSR_HIF8, r); break;
    case TSR_E8M0: convert_either_way(TSR_E8M0, r); break;
    case TSR_E2M1: convert_either_way(TSR_E2M1, r); break;
    case TSR_E1M2: convert_either_way(TSR_E1M2, r); break;
    default: assert(false);
    }
}

/* ---- Any other runs ---- */

/* Runs that are shorter than the width are gathered end to end, converted as one, and scattered. */
NOT_INLINE void convert_short_runs(const runs *r) {
    enum { ROOM = 256 }; /* elements, which is several times any width */
    _Alignas(CACHE_LINE_BYTES) float buffers[2][ROOM];
    /* The length is rounded up to a power of two, which saves a division. */
    int64_t runs_at_once = ROOM >> highest_bit_of(2 * r->length - 1);
    run_places before = {.data = (char *)buffers[0], .inner = r->length, .type = r->from.type};
    run_places after = {.data = (char *)buffers[1], .inner = r->length, .type = r->to.type};
    runs gather = {.length = r->length, .outer = 1, .to = before, .from = r->from};
    runs scatter = {.length = r->length, .outer = 1, .to = r->to, .from = after};
    runs convert = {.inner = 1,
                    .outer = 1,
                    .to = after,
                    .from = before,
                    .saturates = r->saturates,
                    .manner.rounds_again = r->manner.rounds_again};
    for (int64_t o = 0; o < r->outer; o++) {
        for (int64_t i = 0; i < r->inner; i += runs_at_once) {
            int64_t count = min(runs_at_once, r->inner - i);
            gather.inner = count;
            gather.from.first = r->from.first + o * r->from.outer + i * r->from.inner;
            convert.length = round_up(count * r->length, 2 * LANES);
            scatter.inner = count;
            scatter.to.first = r->to.first + o * r->to.outer + i * r->to.inner;
            PER_ISA(copy_runs)(&gather);
            convert_whole_runs(&convert);
            PER_ISA(copy_runs)(&scatter);
        }
    }
}

/* A run that is no multiple of the width goes in up to three parts:
 *
 *     | width | width | width |                the body
 *                          | width |           an overlap, which ends with the last whole byte
 *                                  |x|         the rest: a last nibble, or all of a short run
 */
void PER_ISA(convert_runs)(const runs *r) {
    assert((r->to.type == TSR_F32) != (r->from.type == TSR_F32));
    int width = width_of(r->to.type, r->from.type);
    if ((r->length & (width - 1)) == 0) {
        convert_whole_runs(r);
        return;
    }
    bool has_nibbles = bits_of(r->to.type) == 4 || bits_of(r->from.type) == 4;
    int64_t covered = has_nibbles ? r->length & -2 : r->length;
    if (covered < width) covered = 0;
    if (covered > 0) {
        runs body = part_of_runs(r, 0, covered & -width);
        convert_whole_runs(&body);
    }
    if ((covered & (width - 1)) != 0) {
        runs overlap = part_of_runs(r, covered - width, width);
        convert_whole_runs(&overlap);
    }
    if (covered < r->length) {
        runs rest = part_of_runs(r, covered, r->length - covered);
        if (rest.outer > rest.inner) swap_loops(&rest); /* The inner loop fills the buffer. */
        convert_short_runs(&rest);
    }
}
