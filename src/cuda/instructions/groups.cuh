/* Hopper's tensor cores (wgmma), which a group of four warps drives together.
 *
 * One instruction adds the product of two matrices in shared memory to sums in registers. The left
 * one has 64 rows, the right one has a row for each column of the sums, and both have 32 bytes of
 * terms. It runs on while the warps do other things. With w the warp's number in its group,
 * g = lane / 4 and t = lane % 4, a lane has:
 *
 *     sums[4 j + r]     row 16 w + g + 8 (r / 2)     column 8 j + 2 t + r % 2
 *
 * A matrix lies in lines of 32 or 128 bytes, swizzled as the copy engine leaves them. A line holds
 * terms of one row, or if the matrix is transposed, rows of one term. */
#pragma once

#include "cuda/instructions/launches.cuh"
#include "tessera.h"

#if FOR_HOPPER

/* Must come between any other use of the sums and the next product. */
DEVICE void begin_products(void) { asm volatile("wgmma.fence.sync.aligned;" ::: "memory"); }

/* Makes a batch of the products since the last one. */
DEVICE void commit_products(void) { asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory"); }

/* After this, no batch but the latest reads shared memory any more. */
DEVICE void await_earlier_products(void) {
    asm volatile("wgmma.wait_group.sync.aligned 1;" ::: "memory");
}

/* After this, the sums may be read. The empty statements keep nvcc from reading one sooner. */
DEVICE void await_all_products(int columns, uint32_t *sums) {
    asm volatile("wgmma.wait_group.sync.aligned 0;" ::: "memory");
#pragma unroll
    for (int s = 0; s < columns / 2; s++) asm volatile("" : "+r"(sums[s])::"memory");
}

/* The instruction names each register of the sums. They follow its three other operands. */
#define NAMES_64                                                                                   \
    "%3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, %16, %17, %18, %19, %20, %21, "     \
    "%22, %23, %24, %25, %26, %27, %28, %29, %30, %31, %32, %33, %34 "
#define NAMES_128                                                                                  \
    NAMES_64                                                                                       \
    ", %35, %36, %37, %38, %39, %40, %41, %42, %43, %44, %45, %46, %47, %48, %49, %50, %51, "      \
    "%52, %53, %54, %55, %56, %57, %58, %59, %60, %61, %62, %63, %64, %65, %66 "
#define NAMES_192                                                                                  \
    NAMES_128                                                                                      \
    ", %67, %68, %69, %70, %71, %72, %73, %74, %75, %76, %77, %78, %79, %80, %81, %82, %83, "      \
    "%84, %85, %86, %87, %88, %89, %90, %91, %92, %93, %94, %95, %96, %97, %98 "
#define NAMES_256                                                                                  \
    NAMES_192                                                                                      \
    ", %99, %100, %101, %102, %103, %104, %105, %106, %107, %108, %109, %110, %111, %112, "        \
    "%113, %114, %115, %116, %117, %118, %119, %120, %121, %122, %123, %124, %125, %126, "         \
    "%127, %128, %129, %130 "

#define FOUR_SUMS(s) "+r"(sums[s]), "+r"(sums[(s) + 1]), "+r"(sums[(s) + 2]), "+r"(sums[(s) + 3])
#define SIXTEEN_SUMS(s) FOUR_SUMS(s), FOUR_SUMS((s) + 4), FOUR_SUMS((s) + 8), FOUR_SUMS((s) + 12)
#define SUMS_64 SIXTEEN_SUMS(0), SIXTEEN_SUMS(16)
#define SUMS_128 SUMS_64, SIXTEEN_SUMS(32), SIXTEEN_SUMS(48)
#define SUMS_192 SUMS_128, SIXTEEN_SUMS(64), SIXTEEN_SUMS(80)
#define SUMS_256 SUMS_192, SIXTEEN_SUMS(96), SIXTEEN_SUMS(112)

#define WGMMA(n, types, flags)                                                                     \
    asm volatile("{ .reg .pred adds;\n"                                                            \
                 "setp.ne.b32 adds, %2, 0;\n"                                                      \
                 "wgmma.mma_async.sync.aligned.m64n" #n types " {" NAMES_##n                       \
                 "}, %0, %1, adds" flags "; }"                                                     \
                 : "+l"(left), "+l"(right), "+r"(adds), SUMS_##n)

#define WGMMA_OF_FLOATS(n, types)                                                                  \
    if (!left_transposed && !right_transposed) WGMMA(n, types, ", 1, 1, 0, 0");                    \
    if (!left_transposed && right_transposed) WGMMA(n, types, ", 1, 1, 0, 1");                     \
    if (left_transposed && !right_transposed) WGMMA(n, types, ", 1, 1, 1, 0");                     \
    if (left_transposed && right_transposed) WGMMA(n, types, ", 1, 1, 1, 1")

#define WGMMA_OF_WIDTH(n)                                                                          \
    if (columns == (n) && type == TSR_I8) WGMMA(n, "k32.s32.s8.s8", "");                           \
    if (columns == (n) && type == TSR_F16) {                                                       \
        WGMMA_OF_FLOATS(n, "k16.f32.f16.f16");                                                     \
    }                                                                                              \
    if (columns == (n) && type == TSR_BF16) {                                                      \
        WGMMA_OF_FLOATS(n, "k16.f32.bf16.bf16");                                                   \
    }

/* Starts a product, which is added to the sums or else replaces them. The first four arguments are
 * constants: 64, 128, 192 or 256 columns, and f16, bf16 or i8, which cannot be transposed. `left`
 * and `right` come from cuda/kernels/tile/descriptors.cuh. */
DEVICE void start_product(int columns, tsr_type type, bool left_transposed, bool right_transposed,
                          uint32_t *sums, uint64_t left, uint64_t right, int adds) {
    WGMMA_OF_WIDTH(64);
    WGMMA_OF_WIDTH(128);
    WGMMA_OF_WIDTH(192);
    WGMMA_OF_WIDTH(256);
}

#endif
