/* Copying runs of 4-bit elements that start or end within a byte. The other half of such a byte is
 * read and written back, so no other thread may be changing it. Indices count nibbles. */
#include "kernel/tile/kernels.h"

INLINE void copy_nibble(uint8_t *to, int64_t to_index, const uint8_t *from, int64_t from_index) {
    int code = (from[from_index >> 1] >> (4 * (from_index & 1))) & 0x0f;
    uint8_t *byte = &to[to_index >> 1];
    *byte = to_index & 1 ? (*byte & 0x0f) | (code << 4) : (*byte & 0xf0) | code;
}

/* Each byte of the result is the high half of the source's byte, and the low half of the next. */
INLINE void shift_quad(uint8_t *to, const uint8_t *from) {
    typedef uint16_t quad __attribute__((vector_size(QUAD_BYTES), aligned(1), may_alias));
    quad own = *(const quad *)from;
    quad next = *(const quad *)(from + 1);
    *(quad *)to = ((own >> 4) & 0x0f0f) | ((next << 4) & 0xf0f0);
}

/* The same for any number of bytes. The last quad overlaps the others. */
INLINE void shift_bytes(uint8_t *to, const uint8_t *from, int64_t bytes) {
    if (bytes < QUAD_BYTES) {
        for (int64_t b = 0; b < bytes; b++) to[b] = (from[b] >> 4) | (from[b + 1] << 4);
        return;
    }
    for (int64_t b = 0; b < bytes; b += QUAD_BYTES) {
        int64_t at = min(b, bytes - QUAD_BYTES);
        shift_quad(to + at, from + at);
    }
}

/* A nibble at either end goes by itself, which leaves whole bytes of the destination. */
INLINE void copy_run(uint8_t *to, int64_t to_index, const uint8_t *from, int64_t from_index,
                     int64_t count) {
    if (to_index & 1) {
        copy_nibble(to, to_index, from, from_index);
        to_index++;
        from_index++;
        count--;
    }
    if (count & 1) copy_nibble(to, to_index + count - 1, from, from_index + count - 1);
    int64_t bytes = count >> 1;
    if (bytes == 0) return;
    to += to_index >> 1;
    from += from_index >> 1;
    if (from_index & 1)
        shift_bytes(to, from, bytes);
    else
        memcpy(to, from, bytes);
}

INLINE int64_t start_of_run(const run_places *p, int64_t outer, int64_t inner) {
    return p->first + outer * p->outer + inner * p->inner;
}

void PER_ISA(copy_nibbles)(const runs *given) {
    const runs r = *given; /* a copy that no store can alias */
    assert(bits_of(r.to.type) == 4 && r.length >= 1);
    for (int64_t o = 0; o < r.outer; o++)
        for (int64_t i = 0; i < r.inner; i++)
            copy_run((uint8_t *)r.to.data, start_of_run(&r.to, o, i), (const uint8_t *)r.from.data,
                     start_of_run(&r.from, o, i), r.length);
}
