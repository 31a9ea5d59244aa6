/* What the arguments of all typed kernels are made of. The headers named *arguments.h are compiled
 * into both the launch code and the kernels, and hold all that the two must agree on. */
#pragma once

#include "core/type.h"
#include "cuda/blocks.h"

#ifdef __CUDACC__
/* The namespace keeps the core's min and max apart from CUDA's. */
namespace core {
#include "core/vector.h"
}
using namespace core;
#else
#include "core/vector.h"
#endif

/* A scalar on the device. The launch code uses C's complex type, which CUDA C++ cannot compute
 * with, so the kernels see the same bytes as a pair. */
#ifndef __device__
typedef scalar number;
#elif IS_COMPLEX
typedef struct __attribute__((aligned(SCALAR_BYTES))) {
    real re, im;
} number;
#else
typedef real number;
#endif
static_assert(sizeof(number) == SCALAR_BYTES, "the host and the device count in the same units");

enum { PACK = ACCESS_BYTES / SCALAR_BYTES }; /* the numbers in a pack */

/* alpha or beta. If it lies on the device, only the kernel can read it; otherwise it is `value`. */
typedef struct {
    number value __attribute__((aligned(SCALAR_BYTES)));
    const void *on_device;
    bool is_real; /* on_device points at a real, even in a complex type */
} multiplier;

/* Where an operand lies in member i of a batch: at list[i] + offset if there is a list, and
 * otherwise at base + i*stride + offset. A single call has one member. */
typedef struct {
    const number *base;
    const number *const *list;
    int64_t stride, offset;
} location;
