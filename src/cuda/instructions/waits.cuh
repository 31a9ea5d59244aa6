/* Waits within a part of a block, and between the blocks of a grid.
 *
 * The device starts blocks in any order, and need not hold them all at once. So a block may wait
 * only for one that is known to have started, such as one that has drawn an earlier ticket. */
#pragma once

#include "cuda/instructions/launches.cuh"

/* Barrier `number`, from 1 to 15, for so many threads in whole warps. */
DEVICE void sync_crew(int number, int threads) {
    asm volatile("bar.sync %0, %1;" ::"r"(number), "r"(threads) : "memory");
}

/* Adds 1 to a counter in global memory, and returns what that held. */
DEVICE unsigned draw_ticket(unsigned *counter) { return atomicAdd(counter, 1); }

/* Sets a flag in global memory. Whoever then finds that value also sees what this thread has
 * written before, and what other threads had written before a barrier with this one. */
DEVICE void raise_flag(unsigned *flag, unsigned value) {
    asm volatile("st.release.gpu.global.u32 [%0], %1;" ::"l"(flag), "r"(value) : "memory");
}

/* Waits until a flag holds at least `value`, and returns what it holds. */
DEVICE unsigned await_flag(const unsigned *flag, unsigned value) {
    unsigned found = 0;
    do {
        asm volatile("ld.acquire.gpu.global.u32 %0, [%1];" : "=r"(found) : "l"(flag) : "memory");
    } while (found < value);
    return found;
}
