/* Moving registers between the warps of a block (setmaxnreg). Only Hopper can.
 *
 * A kernel starts with the most registers that its bounds allow. Four neighbouring warps, of which
 * the first has a multiple of 4 for its number, may then set their threads' limit together. One
 * that raises it waits until others have lowered theirs. A limit is a constant multiple of 8. nvcc
 * obeys only if each limit opens a branch of its own, and the branches never meet again. */
#pragma once

#include "cuda/instructions/launches.cuh"

#if FOR_HOPPER
#define LOWER_REGISTER_LIMIT(limit)                                                                \
    asm volatile("setmaxnreg.dec.sync.aligned.u32 %0;" ::"n"((int)(limit)))
#define RAISE_REGISTER_LIMIT(limit)                                                                \
    asm volatile("setmaxnreg.inc.sync.aligned.u32 %0;" ::"n"((int)(limit)))
#else
#define LOWER_REGISTER_LIMIT(limit) __trap()
#define RAISE_REGISTER_LIMIT(limit) __trap()
#endif
