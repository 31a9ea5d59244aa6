/* The model of src/cuda/instructions/launches.cuh. Kernels here never overlap. */
#pragma once

#include "cuda/driver/kernel.h"

#define DEVICE static inline __attribute__((unused))

/* One module serves every device. Hopper's own instructions refuse to run on the others. */
#define FOR_HOPPER 1

DEVICE void admit_next_kernel(void) {}

#define SHAPED_KERNEL(name, type, threads, blocks_per_multiprocessor)                              \
    static void name##_thread(const type p);                                                       \
    static void name##_entry(const void *p) { name##_thread(*(const type *)p); }                   \
    struct kernel name(void) {                                                                     \
        return (struct kernel){#name, name##_entry, sizeof(type), threads};                        \
    }                                                                                              \
    static void name##_thread(const type p)

void *dynamic_shared_memory(void);
