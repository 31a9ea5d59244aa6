/* The tensor cores that one warp drives (mma.sync), and the loads that feed them (ldmatrix).
 *
 * One instruction adds the product of a 16 by k matrix and a k by 8 one to 16 by 8 sums. Each of
 * the three is a fragment: it is spread over the registers of the warp, all of which must call.
 * With g = lane / 4 and t = lane % 4, and e numbers in a register, a lane has:
 *
 *     left[r]     row g + 8 (r % 2)     the e terms from (4 (r / 2) + t) e on
 *     right[r]    column g              the e terms from (4 r + t) e on
 *     sums[r]     row g + 8 (r / 2)     column 2 t + r % 2
 */
#pragma once

#include "cuda/instructions/launches.cuh"

#include <stdint.h>

/* Loads `count` matrices of 8 by 8 numbers of 16 bits from shared memory. Lane 8 q + i gives the
 * address of row i of matrix q, which is a multiple of 16 bytes. In to[q] a lane gets that matrix's
 * elements (g, 2 t) and (g, 2 t + 1), or if `transposed`, (2 t, g) and (2 t + 1, g). `count` is 2
 * or 4, and it and `transposed` are constants. */
DEVICE void load_matrices(int count, bool transposed, uint32_t *to, const void *row) {
#define LOAD_MATRICES(form)                                                                        \
    if (count == 2)                                                                                \
        asm volatile("ldmatrix.sync.aligned.m8n8.x2" form ".shared.b16 {%0, %1}, [%2];"            \
                     : "=r"(to[0]), "=r"(to[1])                                                    \
                     : "r"(shared_address(row))                                                    \
                     : "memory");                                                                  \
    else                                                                                           \
        asm volatile("ldmatrix.sync.aligned.m8n8.x4" form ".shared.b16 {%0, %1, %2, %3}, [%4];"    \
                     : "=r"(to[0]), "=r"(to[1]), "=r"(to[2]), "=r"(to[3])                          \
                     : "r"(shared_address(row))                                                    \
                     : "memory")
    if (transposed) {
        LOAD_MATRICES(".trans");
    } else {
        LOAD_MATRICES("");
    }
}

#define MULTIPLY_FRAGMENTS(shape, types, sum)                                                      \
    asm volatile("mma.sync.aligned." shape ".row.col." types                                       \
                 " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"                \
                 : sum(sums[0]), sum(sums[1]), sum(sums[2]), sum(sums[3])                          \
                 : "r"(left[0]), "r"(left[1]), "r"(left[2]), "r"(left[3]), "r"(right[0]),          \
                   "r"(right[1]))

/* These two take 16 terms. The products are exact, but the sums may be cut off and not rounded. */

DEVICE void multiply_f16(float *sums, const uint32_t *left, const uint32_t *right) {
    MULTIPLY_FRAGMENTS("m16n8k16", "f32.f16.f16.f32", "+f");
}

DEVICE void multiply_bf16(float *sums, const uint32_t *left, const uint32_t *right) {
    MULTIPLY_FRAGMENTS("m16n8k16", "f32.bf16.bf16.f32", "+f");
}

/* This takes 32 terms. */
DEVICE void multiply_i8(int32_t *sums, const uint32_t *left, const uint32_t *right) {
    MULTIPLY_FRAGMENTS("m16n8k32", "s32.s8.s8.s32", "+r");
}

/* Takes 4 or 8 `terms`, a constant. Before Hopper, an instruction has only 8 rows and 4 terms. */
DEVICE void multiply_f64(int terms, double *sums, const double *left, const double *right) {
#if FOR_HOPPER
    if (terms == 4)
        asm volatile("mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 "
                     "{%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
                     : "+d"(sums[0]), "+d"(sums[1]), "+d"(sums[2]), "+d"(sums[3])
                     : "d"(left[0]), "d"(left[1]), "d"(right[0]));
    else
        asm volatile("mma.sync.aligned.m16n8k8.row.col.f64.f64.f64.f64 "
                     "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
                     : "+d"(sums[0]), "+d"(sums[1]), "+d"(sums[2]), "+d"(sums[3])
                     : "d"(left[0]), "d"(left[1]), "d"(left[2]), "d"(left[3]), "d"(right[0]),
                       "d"(right[1]));
#else
#pragma unroll
    for (int r = 0; r < terms / 2; r++)
        asm volatile("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 "
                     "{%0, %1}, {%2}, {%3}, {%0, %1};"
                     : "+d"(sums[r % 2 * 2]), "+d"(sums[r % 2 * 2 + 1])
                     : "d"(left[r]), "d"(right[r / 2]));
#endif
}
