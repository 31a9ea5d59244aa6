/* Single elements of any type. An element's bits are its code, and travel in the low end of a word.
 * Two codes of 4 bits share a byte, with the earlier one in its low half. */
#pragma once

#include "cuda/kernels/basics.cuh"
#include "cuda/tile/arguments.h"
#include "tile/one_lane.h"

#include "tile/formats.h"

/* Tells the tests that no other thread of the launch may store to this byte. */
#ifndef CLAIM_BYTE
#define CLAIM_BYTE(address)
#endif

/* Each of these runs its statement once, with a type, or the type's width, as a constant. It is a
 * switch whose cases the compiler writes out. */
#define WITH_TYPE(constant, type)                                                                  \
    UNROLLED (constant, TILE_TYPES)                                                                \
        if ((constant) == (int)(type))
#define WITH_BITS(bits, type)                                                                      \
    _Pragma("unroll") for (int bits = 4; (bits) <= 32; (bits) *= 2) if ((bits) == bits_of(type))

/* In an operand, line i and place j in that line. In a matrix, row i and column j. */
typedef struct {
    int64_t i, j;
} position;

/* From a position in the matrix to that in its operand, or back. */
DEVICE position oriented(const operand *o, int64_t i, int64_t j) {
    return (position){o->transposed ? j : i, o->transposed ? i : j};
}

/* The same operand in a member of a batch that lies so many bytes on. */
DEVICE operand in_member(operand o, int64_t bytes) {
    o.view.data += bytes;
    return o;
}

DEVICE word load_code(int bits, const tile_view *view, int64_t index) {
    if (bits == 32) return ((const uint32_t *)view->data)[index];
    if (bits == 16) return ((const uint16_t *)view->data)[index];
    if (bits == 8) return ((const uint8_t *)view->data)[index];
    uint8_t byte = ((const uint8_t *)view->data)[index >> 1];
    return (byte >> ((index & 1) * 4)) & 0xf;
}

/* A code of 4 bits is stored by rewriting its byte, so both halves must be one thread's. */
DEVICE void store_code(int bits, const tile_view *view, int64_t index, word code) {
    if (bits == 32) ((uint32_t *)view->data)[index] = code;
    if (bits == 16) ((uint16_t *)view->data)[index] = (uint16_t)code;
    if (bits == 8) ((uint8_t *)view->data)[index] = (uint8_t)code;
    if (bits == 4) {
        uint8_t *byte = (uint8_t *)view->data + (index >> 1);
        CLAIM_BYTE(byte);
        bool is_high_half = (index & 1) != 0;
        *byte = (uint8_t)(is_high_half ? (*byte & 0xf) | (code << 4) : (*byte & 0xf0) | code);
    }
}

/* By the matrix's row and column. */
DEVICE word code_at(const operand *o, int64_t row, int64_t column) {
    position at = oriented(o, row, column);
    return load_code(bits_of(o->view.type), &o->view, index_of(&o->view, at.i, at.j));
}

/* Scalar 0 or 1 of a pair, as the bits of an f32, or of an i32 if it is one. */
DEVICE word scalar_bits(const scalar_pair *pair, int which) {
    const void *given = pair->on_device[which];
    if (!given) return pair->bits[which];
    if (bits_of(pair->type) == 32) return *(const word *)given;
    word code = *(const uint16_t *)given;
    return pair->type == TSR_F16 ? decode(TSR_F16, code) : decode(TSR_BF16, code);
}

/* Shares an operand out among threads so that no two have the same byte. A share is one element, as
 * its half 0, or in a 4-bit type the two halves of one byte. This sets *at to the element in one
 * half of a share, and returns whether there is one.
 *
 * A 4-bit line may start in the middle of a byte, so it has length/2 + 1 shares. A byte that ends
 * one line and starts the next goes with the first. With lines a, b and c of three elements:
 *
 *     byte           | a0 a1 | a2 b0 | b1 b2 | c0 c1 | c2    |
 *     line, share      a, 0    a, 1    b, 1    c, 0    c, 1           b's share 0 is empty
 */
DEVICE bool find_half(const operand *o, int64_t share, int half, position *at) {
    bool in_pairs = bits_of(o->view.type) == 4;
    int64_t shares_across = in_pairs ? o->length / 2 + 1 : o->length;
    at->i = share / shares_across;
    at->j = share % shares_across;
    if (at->i >= o->lines) return false;
    if (!in_pairs) return half == 0;

    int64_t halves_before_line = index_of(&o->view, at->i, 0) & 1;
    at->j = 2 * at->j + half - halves_before_line;
    bool lines_share_bytes = o->view.down.step == o->length && o->length % 2;
    if (lines_share_bytes && half == 1 && at->j == 0) return at->i == 0;
    if (lines_share_bytes && half == 1 && at->j == o->length) {
        at->j = 0;
        at->i++;
        return at->i < o->lines;
    }
    return at->j >= 0 && at->j < o->length;
}
