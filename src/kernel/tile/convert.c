/* Runs of any type, to and from f32. */
#include "kernel/tile/kernels.h"
#include "simd/short_codes.h"

run_kernel PER_ISA(copy_runs);

/* In bytes of the source. The shorter the runs, the more of them are read side by side. */
INLINE int64_t prefetch_distance(int64_t length) {
    return length <= 64 ? 256 : length <= 128 ? 1024 : 4096;
}

/* How many elements are converted at once. */
INLINE int step_of(tsr_type to, tsr_type from) {
    return bits_of(to) <= 8 || from == TSR_HIF8 || from == TSR_E8M0 ? 2 * LANES : LANES;
}

INLINE void convert_step(tsr_type to_type, char *to, tsr_type from_type, const char *from,
                         const runs *r, bool saturates) {
    float *wide = (float *)to;
    if (bits_of(to_type) <= 8) {
        encode_two_vectors(to_type, to, (const float *)from, saturates);
    } else if (step_of(to_type, from_type) > LANES) {
        decode_two_vectors(from_type, wide, from);
        if (saturates)
            UNROLLED (k, 2) v_encode(TSR_F32, wide + k * LANES, v_load(wide + k * LANES), true);
    } else if (from_type == TSR_I32 && r->manner.rounds_again) {
        v_store(wide, floats_of_integer(shortened_integer(load_codes(32, from))));
    } else {
        v_encode(to_type, to, v_decode(from_type, from), saturates);
    }
}

/* The runs are a whole number of steps long. */
INLINE void convert_as(tsr_type to_type, tsr_type from_type, const runs *given, bool saturates) {
    const runs r = *given;
    int to_bits = bits_of(to_type), from_bits = bits_of(from_type);
    int step = step_of(to_type, from_type);
    int64_t ahead = prefetch_distance(r.length);
    byte_places to = in_bytes(&r.to, to_bits), from = in_bytes(&r.from, from_bits);
    for (int64_t o = r.outer; o > 0; o--, to.start += to.outer, from.start += from.outer) {
        for (int64_t i = 0; i < r.inner; i++) {
            char *t = to.start + i * to.inner;
            char *f = from.start + i * from.inner;
            char *end = f + bytes_of(from_bits, r.length);
            do {
                __builtin_prefetch(f + ahead);
                if (step * from_bits > 512) __builtin_prefetch(f + ahead + 64);
                convert_step(to_type, t, from_type, f, &r, saturates);
                t += step * to_bits / 8;
                f += step * from_bits / 8;
            } while (f < end);
        }
    }
}

INLINE bool has_inf(tsr_type type) {
    return type == TSR_F16 || type == TSR_BF16 || type == TSR_E5M2 || type == TSR_HIF8;
}

/* On the way to f32 only Inf can saturate, so the usual loop is spared the question. */
INLINE void convert_either_way(tsr_type type, const runs *r) {
    if (r->to.type != TSR_F32)
        convert_as(type, TSR_F32, r, r->saturates);
    else if (has_inf(type) && r->saturates)
        convert_as(TSR_F32, type, r, true);
    else
        convert_as(TSR_F32, type, r, false);
}

static void convert_vectors(const runs *r) {
    tsr_type type = r->to.type == TSR_F32 ? r->from.type : r->to.type;
    WITH_CONSTANT(type, TSR_E2M1, convert_either_way, r);
    if (type == TSR_E1M2) convert_either_way(TSR_E1M2, r);
}

/* Runs of less than a step are gathered end to end, converted as one, and scattered. */
NOT_INLINE void convert_short_runs(const runs *r) {
    enum { ROOM = 256 };
    _Alignas(64) float buffers[2][ROOM];
    int64_t most = ROOM >> (64 - __builtin_clzll(2 * r->length - 1) - 1);
    run_places in = {(char *)buffers[0], .inner = r->length, .type = r->from.type};
    run_places out = {(char *)buffers[1], .inner = r->length, .type = r->to.type};
    runs gather = {r->length, 0, 1, .to = in, .from = r->from};
    runs convert = {0, 1, 1, out, in, r->saturates, .manner.rounds_again = r->manner.rounds_again};
    runs scatter = {r->length, 0, 1, .to = r->to, .from = out};
    for (int64_t o = 0; o < r->outer; o++)
        for (int64_t i = 0; i < r->inner; i += most) {
            gather.inner = scatter.inner = min(most, r->inner - i);
            gather.from.first = r->from.first + o * r->from.outer + i * r->from.inner;
            scatter.to.first = r->to.first + o * r->to.outer + i * r->to.inner;
            convert.length = round_up(gather.inner * r->length, 2 * LANES);
            PER_ISA(copy_runs)(&gather);
            convert_vectors(&convert);
            PER_ISA(copy_runs)(&scatter);
        }
}

/* Runs of a step or more start on a byte. Their last step overlaps the others. */
void PER_ISA(convert_runs)(const runs *r) {
    int step = step_of(r->to.type, r->from.type);
    if ((r->length & (step - 1)) == 0) {
        convert_vectors(r);
        return;
    }
    int64_t done =
        bits_of(r->to.type) == 4 || bits_of(r->from.type) == 4 ? r->length & -2 : r->length;
    if (done < step) done = 0;
    runs parts[] = {part_of_runs(r, 0, done & -step), part_of_runs(r, done - step, step),
                    part_of_runs(r, done, r->length - done)};
    if (done > 0) convert_vectors(parts);
    if (done & (step - 1)) convert_vectors(parts + 1);
    if (r->outer > r->inner) swap_loops(parts + 2);
    if (done < r->length) convert_short_runs(parts + 2);
}
