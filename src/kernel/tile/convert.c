/* Runs of any type, to and from f32. */
#include "kernel/arithmetic.h"
#include "kernel/tile/kernels.h"
#include "simd/codes.h"

run_kernel PER_ISA(copy_runs);

INLINE void convert_vector(tsr_type to_type, char *to, tsr_type from_type, const char *from,
                           int64_t j, const runs *r) {
    from += bytes_of(bits_of(from_type), j);
    vec x = from_type == TSR_I32 && r->rounds_again
                ? floats_of_integer(shortened_integer(load_codes(32, from)))
                : v_decode(from_type, from);
    v_encode(to_type, to + bytes_of(bits_of(to_type), j), x, r->saturates);
}

/* The last vector of a run may overlap the one before. */
INLINE void convert_as(tsr_type to_type, tsr_type from_type, const runs *given) {
    const runs r = *given;
    int64_t to_step = bytes_of(bits_of(to_type), r.to.inner);
    int64_t from_step = bytes_of(bits_of(from_type), r.from.inner);
    for (int64_t o = 0; o < r.outer; o++) {
        char *to = r.to.data + bytes_of(bits_of(to_type), r.to.first + o * r.to.outer);
        char *from = r.from.data + bytes_of(bits_of(from_type), r.from.first + o * r.from.outer);
        for (int64_t i = 0; i < r.inner; i++)
            for (int64_t j = 0; j < r.length; j += LANES)
                convert_vector(to_type, to + i * to_step, from_type, from + i * from_step,
                               min(j, r.length - LANES), &r);
    }
}

INLINE void convert_either_way(tsr_type type, const runs *r) {
    if (r->to.type == TSR_F32)
        convert_as(TSR_F32, type, r);
    else
        convert_as(type, TSR_F32, r);
}

static void convert_vectors(const runs *r) {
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
    default: convert_either_way(TSR_E1M2, r);
    }
}

/* Runs of less than a vector are gathered end to end, converted as one, and scattered. */
static __attribute__((noinline)) void convert_short_runs(const runs *r) {
    enum { ROOM = 256 };
    _Alignas(64) float buffers[2][ROOM];
    int64_t most = ROOM >> (64 - __builtin_clzll(2 * r->length - 1) - 1);
    run_places in = {(char *)buffers[0], .inner = r->length, .type = r->from.type};
    run_places out = {(char *)buffers[1], .inner = r->length, .type = r->to.type};
    runs gather = {r->length, 0, 1, .to = in, .from = r->from};
    runs convert = {0, 1, 1, out, in, r->saturates, r->rounds_again, false};
    runs scatter = {r->length, 0, 1, .to = r->to, .from = out};
    for (int64_t o = 0; o < r->outer; o++)
        for (int64_t i = 0; i < r->inner; i += most) {
            gather.inner = scatter.inner = min(most, r->inner - i);
            gather.from.first = r->from.first + o * r->from.outer + i * r->from.inner;
            scatter.to.first = r->to.first + o * r->to.outer + i * r->to.inner;
            convert.length = round_up(gather.inner * r->length, LANES);
            PER_ISA(copy_runs)(&gather);
            convert_vectors(&convert);
            PER_ISA(copy_runs)(&scatter);
        }
}

/* Runs of a vector or more start on a byte. */
void PER_ISA(convert_runs)(const runs *r) {
    if (r->length < LANES) {
        convert_short_runs(r);
    } else if (r->length % 2 && (bits_of(r->to.type) == 4 || bits_of(r->from.type) == 4)) {
        runs part = *r;
        part.length--;
        convert_vectors(&part);
        part.to.first += part.length;
        part.from.first += part.length;
        part.length = 1;
        convert_short_runs(&part);
    } else {
        convert_vectors(r);
    }
}
