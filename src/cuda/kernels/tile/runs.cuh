/* Loads and stores of runs: neighbouring elements of one line, in any type. A run that is whole
 * takes one or two accesses. Any other goes element by element.
 *
 * `bits`, `length` and `count` are constants throughout. */
#pragma once

#include "cuda/kernels/tile/codes.cuh"

enum { WORD_BITS = 32 };

/* Codes as they lie in memory, in as many of the words as they fill. */
typedef struct {
    word words[RUN];
} run;

typedef struct __attribute__((aligned(8), may_alias)) {
    word words[2];
} two_words;

typedef struct __attribute__((aligned(ACCESS_BYTES), may_alias)) {
    word words[4];
} four_words;

DEVICE int words_in(int bits, int length) { return length * bits / WORD_BITS; }

DEVICE int64_t bytes_in(int bits, int64_t elements) {
    return bits < 8 ? elements >> 1 : elements * (bits / 8);
}

/* The code of a run's element e. */
DEVICE word code_in(int bits, const run *r, int e) {
    word mask = 0xffffffffU >> (WORD_BITS - bits);
    return (r->words[e * bits / WORD_BITS] >> (e * bits % WORD_BITS)) & mask;
}

/* Sets that code, which must have been 0. */
DEVICE void insert_code(int bits, run *r, int e, word code) {
    r->words[e * bits / WORD_BITS] |= code << (e * bits % WORD_BITS);
}

/* These two move 1, 2, 4 or 8 words, which are aligned to their size or to ACCESS_BYTES. */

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

/* Where a run lies. It may start before its line does, and end after it. */
typedef struct {
    int64_t index;  /* of its element 0 */
    int first, end; /* the elements that are inside the operand */
    bool is_whole;  /* all are inside, aligned, and in one strip */
} run_place;

DEVICE run_place find_run(int bits, int length, const operand *o, position at) {
    run_place place = {.index = 0, .first = 0, .end = 0, .is_whole = false};
    if (at.i < 0 || at.i >= o->lines || at.j >= o->length) return place;
    place.index = index_of(&o->view, at.i, at.j);
    place.first = at.j < 0 ? -(int)at.j : 0;
    place.end = (int)least(length, o->length - at.j);
    /* The address counts bits, to serve 4-bit types too. Only its low end matters. */
    uint32_t address = (uint32_t)(uintptr_t)o->view.data * 8 + (uint32_t)place.index * bits;
    place.is_whole = place.end - place.first == length &&
                     address % least(length * bits, ACCESS_BITS) == 0 &&
                     left_in_group(&o->view.across, at.j) >= length;
    return place;
}

/* What the index grows by from place j - 1 of a line to place j: 1, unless j starts a strip. */
DEVICE int64_t step_to(const tile_axis *across, int64_t j) {
    if (place_in_group(across, j) != 0) return 1;
    return across->group_step - ((int64_t)1 << across->group_log2) + 1;
}

/* What is outside the operand gets code 0. */
DEVICE run load_run(int bits, int length, const operand *o, position at) {
    run_place place = find_run(bits, length, o, at);
    if (place.is_whole)
        return load_words(words_in(bits, length), o->view.data + bytes_in(bits, place.index));
    run r = {{0}};
    if (place.end == 0) return r;
    UNROLLED (e, length) {
        if (e >= place.first && e < place.end)
            insert_code(bits, &r, e, load_code(bits, &o->view, place.index));
        place.index += step_to(&o->view.across, at.j + e + 1);
    }
    return r;
}

/* A run of 4-bit elements must start on a byte. */
DEVICE void store_run(int bits, const operand *o, position at, const word codes[RUN]) {
    run_place place = find_run(bits, RUN, o, at);
    if (place.is_whole) {
        run r = {{0}};
        UNROLLED (e, RUN) insert_code(bits, &r, e, codes[e]);
        store_words(words_in(bits, RUN), o->view.data + bytes_in(bits, place.index), r.words);
    } else if (place.end != 0) {
        UNROLLED (e, RUN) {
            if (e >= place.first && e < place.end)
                store_code(bits, &o->view, place.index, codes[e]);
            place.index += step_to(&o->view.across, at.j + e + 1);
        }
    }
}
