/* The model of src/cuda/instructions/launches.cuh. Kernels here never overlap. */
#pragma once

#include "cuda/driver/kernel.h"

#define DEVICE static inline __attribute__((unused))

/* One module serves every device. Hopper's own instructions refuse to run on the others. */
#define FOR_HOPPER 1

DEVICE void await_earlier_kernels(void) {}
DEVICE void admit_next_kernel(void) {}

#define KERNEL_OF_BLOCKS(name, type, threads, in_pairs)                                            \
    static void name##_thread(const type p);                                                       \
    static void name##_entry(const void *p) { name##_thread(*(const type *)p); }                   \
    struct kernel name(void) {                                                                     \
        return (struct kernel){#name, name##_entry, sizeof(type), threads, in_pairs};              \
    }                                                                                              \
    static void name##_thread(const type p)

#define SHAPED_KERNEL(name, type, threads, blocks_per_multiprocessor)                              \
    KERNEL_OF_BLOCKS(name, type, threads, false)
#define KERNEL_WITH_HEAD_START SHAPED_KERNEL

void *dynamic_shared_memory(void);
/* Only for dynamic shared memory, from whose start it counts. */
unsigned shared_address(const void *pointer);
