/* Loads and stores of any type: single elements, and runs of neighbours. */
#pragma once

#include "cuda/kernels/basics.cuh"
#include "cuda/tile_arguments.h"
#include "tile/one_lane.h"

#include "tile/formats.h"

/* Tells the tests that no other thread of the launch may store to this byte. */
#ifndef CLAIM_BYTE
#define CLAIM_BYTE(address)
#endif

/* Each runs its statement once, with a type or its width as a constant. */
#define WITH_TYPE(constant, type)                                                                  \
    UNROLLED (constant, TILE_TYPES)                                                                \
        if ((constant) == (int)(type))
#define WITH_BITS(bits, type)                                                                      \
    _Pragma("unroll") for (int bits = 4; (bits) <= 32; (bits) *= 2) if ((bits) == bits_of(type))

/* Hides a number's origin, so that nvcc neither recomputes it nor keeps what follows from it. */
DEVICE int64_t opaque(int64_t x) {
#ifdef __CUDACC__
    asm volatile("" : "+l"(x));
#endif
    return x;
}

typedef struct {
    int64_t i, j;
} position;

/* From a matrix's row and column to its operand's line and place in it, or back. */
DEVICE position oriented(const operand *o, int64_t i, int64_t j) {
    return (position){o->transposed ? j : i, o->transposed ? i : j};
}

/* The same operand in a member of a batch, so many bytes on. */
DEVICE operand in_member(operand o, int64_t bytes) {
    o.view.data += bytes;
    return o;
}

DEVICE word load_code(int bits, const tile_view *view, int64_t at) {
    if (bits == 32) return ((const uint32_t *)view->data)[at];
    if (bits == 16) return ((const uint16_t *)view->data)[at];
    if (bits == 8) return ((const uint8_t *)view->data)[at];
    return ((const uint8_t *)view->data)[at >> 1] >> (at & 1) * 4 & 0xf;
}

/* Both halves of a byte must be one thread's. */
DEVICE void store_code(int bits, const tile_view *view, int64_t at, word code) {
    if (bits == 32) ((uint32_t *)view->data)[at] = code;
    if (bits == 16) ((uint16_t *)view->data)[at] = (uint16_t)code;
    if (bits == 8) ((uint8_t *)view->data)[at] = (uint8_t)code;
    if (bits != 4) return;
    uint8_t *byte = (uint8_t *)view->data + (at >> 1);
    CLAIM_BYTE(byte);
    *byte = (uint8_t)(at & 1 ? (*byte & 0xf) | code << 4 : (*byte & 0xf0) | code);
}

/* As an f32, or as an i32 if it is one. */
DEVICE word scalar_bits(const scalar_pair *pair, int which) {
    const void *given = pair->on_device[which];
    if (!given) return pair->bits[which];
    if (bits_of(pair->type) == 32) return *(const word *)given;
    word code = *(const uint16_t *)given;
    return pair->type == TSR_F16 ? decode(TSR_F16, code) : decode(TSR_BF16, code);
}

/* By the matrix's row and column. */
DEVICE word code_at(const operand *o, int64_t row, int64_t column) {
    position at = oriented(o, row, column);
    return load_code(bits_of(o->view.type), &o->view, index_of(&o->view, at.i, at.j));
}

/* Shares an operand out by elements, or by bytes if those hold two. Finds a half of the share with
 * this number, if it has that half. A byte that ends one line and starts the next goes with the
 * first. */
DEVICE bool find_half(const operand *o, int64_t share, int half, position *at) {
    bool in_pairs = bits_of(o->view.type) == 4;
    int64_t shares_across = in_pairs ? o->length / 2 + 1 : o->length;
    at->i = share / shares_across;
    at->j = share % shares_across;
    if (at->i >= o->lines) return false;
    if (!in_pairs) return half == 0;
    at->j = 2 * at->j + half - (index_of(&o->view, at->i, 0) & 1);
    bool lines_touch = o->view.down.step == o->length && o->length % 2;
    if (lines_touch && half == 1 && at->j == 0) return at->i == 0;
    if (lines_touch && half == 1 && at->j == o->length) {
        at->j = 0;
        return ++at->i < o->lines;
    }
    return at->j >= 0 && at->j < o->length;
}

/* Codes as they lie in memory, in as many words as they fill. */
typedef struct {
    word words[RUN];
} run;

typedef struct __attribute__((aligned(8), may_alias)) {
    word words[2];
} two_words;

typedef struct __attribute__((aligned(16), may_alias)) {
    word words[4];
} four_words;

DEVICE word code_in(int bits, const run *r, int e) {
    return r->words[e * bits / 32] >> e * bits % 32 & 0xffffffffU >> (32 - bits);
}

/* These two move 1, 2, 4 or 8 words, aligned to their size or to 16 bytes. */

DEVICE run load_words(int count, const void *from) {
    run r = {{0}};
    if (count == 1) r.words[0] = *(const word *)from;
    if (count == 2) {
        two_words loaded = *(const two_words *)from;
        UNROLLED (w, 2) r.words[w] = loaded.words[w];
    }
    UNROLLED (part, count / 4) {
        four_words loaded = ((const four_words *)from)[part];
        UNROLLED (w, 4) r.words[4 * part + w] = loaded.words[w];
    }
    return r;
}

DEVICE void store_words(int count, void *to, const word *words) {
    if (count == 1) *(word *)to = words[0];
    if (count == 2) {
        two_words stored = {{words[0], words[1]}};
        *(two_words *)to = stored;
    }
    UNROLLED (part, count / 4) {
        four_words stored;
        UNROLLED (w, 4) stored.words[w] = words[4 * part + w];
        ((four_words *)to)[part] = stored;
    }
}

/* Where a run lies. Its elements from `first` up to `end` are inside the operand. */
typedef struct {
    int64_t index;
    int first, end;
    bool is_whole; /* all of it is inside, unbroken and aligned */
} run_place;

DEVICE int64_t bytes_in(int bits, int64_t elements) {
    return bits < 8 ? elements >> 1 : elements * (bits / 8);
}

DEVICE run_place find_run(int bits, int length, const operand *o, position at) {
    run_place place = {0, 0, 0, false};
    if (at.i < 0 || at.i >= o->lines || at.j >= o->length) return place;
    place.index = index_of(&o->view, at.i, at.j);
    place.first = at.j < 0 ? -(int)at.j : 0;
    place.end = (int)least(length, o->length - at.j);
    uint32_t low_bits = (uint32_t)(uintptr_t)o->view.data * 8 + (uint32_t)place.index * bits;
    place.is_whole = place.end - place.first == length &&
                     low_bits % least(length * bits, 128) == 0 &&
                     left_in_group(&o->view.across, at.j) >= length;
    return place;
}

/* From the index of the element before this place in a line to its own. */
DEVICE int64_t step_to(const tile_axis *across, int64_t j) {
    return place_in_group(across, j) ? 1
                                     : across->group_step - ((int64_t)1 << across->group_log2) + 1;
}

/* What is outside the operand gets code 0. */
DEVICE run load_run(int bits, int length, const operand *o, position at) {
    run_place place = find_run(bits, length, o, at);
    if (place.is_whole)
        return load_words(length * bits / 32, o->view.data + bytes_in(bits, place.index));
    run r = {{0}};
    if (place.end == 0) return r;
    UNROLLED (e, length) {
        if (e >= place.first && e < place.end)
            r.words[e * bits / 32] |= load_code(bits, &o->view, place.index) << e * bits % 32;
        place.index += step_to(&o->view.across, at.j + e + 1);
    }
    return r;
}

/* A run of 4-bit elements starts on a byte. */
DEVICE void store_run(int bits, const operand *o, position at, const word codes[RUN]) {
    run_place place = find_run(bits, RUN, o, at);
    if (place.is_whole) {
        run r = {{0}};
        UNROLLED (e, RUN) r.words[e * bits / 32] |= codes[e] << e * bits % 32;
        store_words(RUN * bits / 32, o->view.data + bytes_in(bits, place.index), r.words);
    } else if (place.end) {
        UNROLLED (e, RUN) {
            if (e >= place.first && e < place.end)
                store_code(bits, &o->view, place.index, codes[e]);
            place.index += step_to(&o->view.across, at.j + e + 1);
        }
    }
}
