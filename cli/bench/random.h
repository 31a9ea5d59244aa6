/* Random numbers that are the same on every machine. */
#pragma once

#include <stdint.h>

/* The high half of Knuth's 64-bit linear congruential generator. */
static inline uint32_t next_random(uint64_t *state) {
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    return (uint32_t)(*state >> 32);
}

/* Of either sign, with a magnitude between 1/2 and 1. */
static inline double random_real(uint64_t *state) {
    static const double signs[] = {1, -1};
    uint32_t bits = next_random(state);
    return signs[bits & 1] * (0.5 + bits * 0x1p-33);
}
