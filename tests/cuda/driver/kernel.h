/* What passes between the stand-in driver and a module of kernels. */
#pragma once

#include <stddef.h>

/* A module exports, under each kernel's name, a function that returns this. */
struct kernel {
    const char *name;
    void (*run)(const void *parameter);
    size_t parameter_bytes;
};

struct coordinate {
    unsigned x;
};
extern struct coordinate threadIdx, blockIdx, gridDim;

/* A place is a file and line. All who meet must come from the same one. */
void block_barrier(const char *place);
double warp_exchange(unsigned lanes, double value, int lane_mask, const char *place);
