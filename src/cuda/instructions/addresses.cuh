/* These return a pointer as it is, but hide from nvcc where it came from. It then stays in a
 * register. nvcc would otherwise work it out again from its parts in every turn of a loop. */
#pragma once

#include "cuda/instructions/launches.cuh"

DEVICE void *kept_shared(const void *pointer) {
    unsigned address = shared_address(pointer);
    asm("" : "+r"(address));
    return __cvta_shared_to_generic(address);
}

DEVICE void *kept_global(const void *pointer) {
    size_t address = __cvta_generic_to_global(pointer);
    asm("" : "+l"(address));
    return __cvta_global_to_generic(address);
}
