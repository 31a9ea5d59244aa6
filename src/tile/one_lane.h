/* The vocabulary of tile/formats.h, for one number at a time. simd/words.h has it for vectors. */
#pragma once

#include "tile/view.h"

#include <math.h>
#include <string.h>

typedef uint32_t word; /* the bits of an f32, or a code */
typedef float floats;
typedef bool condition;

/* These bits in every lane. */
PORTABLE word same(uint32_t bits) { return bits; }

/* These two keep the bits, and only change their type. */
PORTABLE word as_word(floats x) {
    word bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

PORTABLE floats as_floats(word bits) {
    floats x;
    memcpy(&x, &bits, sizeof x);
    return x;
}

/* These take words as signed numbers. */
PORTABLE condition is_above(word a, word b) { return (int32_t)a > (int32_t)b; }
PORTABLE condition is_equal(word a, word b) { return a == b; }
PORTABLE word choose(condition wanted, word a, word otherwise) { return wanted ? a : otherwise; }
PORTABLE word lesser(word a, word b) { return is_above(a, b) ? b : a; }
PORTABLE word greater(word a, word b) { return is_above(a, b) ? a : b; }

/* These two convert, to the nearest. The second is only for a number that i32 holds. */
PORTABLE floats floats_of_integer(word integer) { return (float)(int32_t)integer; }
PORTABLE word integer_of_floats(floats x) { return (word)(int32_t)rintf(x); }
