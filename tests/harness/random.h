/* SplitMix64. Integer arithmetic only, so every machine draws the same numbers. */
#pragma once

#include <stdint.h>

#define COUNT(array) ((int64_t)(sizeof(array) / sizeof((array)[0])))
#define PICK(state, array) ((array)[random_between(state, 0, COUNT(array) - 1)])

/* A hash of both arguments in which every bit depends on every other. */
static inline uint64_t hash_pair(uint64_t state, uint64_t word) {
    uint64_t z = state + (word + 1) * 0x9e3779b97f4a7c15U;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9U;
    z = (z ^ (z >> 27)) * 0x94d049bb133111ebU;
    return z ^ (z >> 31);
}

static inline uint64_t hash_text(uint64_t state, const char *text) {
    for (; *text; text++) state = hash_pair(state, *text);
    return state;
}

/* From low to high, both included. */
static inline int64_t random_between(uint64_t *state, int64_t low, int64_t high) {
    *state = hash_pair(*state, 0);
    return low + (int64_t)(*state % (uint64_t)(high - low + 1));
}
