/* Passing single words from one block to others, with no flag beside them.
 *
 * A box is a word of 4 or 8 `bytes`, a constant, in global memory. It is empty while all its bits
 * are set, and is filled once. The word is all that arrives: nothing else that its sender has
 * written need be visible. So neither side needs a fence, and a word takes one trip through the L2
 * cache, where data and a flag take three. As in waits.cuh, the sender must have started. */
#pragma once

#include "cuda/instructions/launches.cuh"

#include <stdint.h>

/* The word must not have all its bits set. */
DEVICE void send_word(int bytes, void *box, uint64_t word) {
    if (bytes == 4)
        asm volatile("st.relaxed.gpu.global.u32 [%0], %1;" ::"l"(box), "r"((uint32_t)word));
    else
        asm volatile("st.relaxed.gpu.global.u64 [%0], %1;" ::"l"(box), "l"(word));
}

/* Waits until a box is filled. It sleeps about so many nanoseconds between looks, or not at all. */
DEVICE uint64_t receive_word(int bytes, const void *box, unsigned pause) {
    for (;;) {
        if (bytes == 4) {
            uint32_t word = 0;
            asm volatile("ld.relaxed.gpu.global.u32 %0, [%1];" : "=r"(word) : "l"(box));
            if (word != UINT32_MAX) return word;
        } else {
            uint64_t word = 0;
            asm volatile("ld.relaxed.gpu.global.u64 %0, [%1];" : "=l"(word) : "l"(box));
            if (word != UINT64_MAX) return word;
        }
        if (pause > 0) __nanosleep(pause);
    }
}
