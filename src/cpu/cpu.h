/* What the files of the CPU back end share. */
#pragma once

#include "core/backend.h"
#include "kernel/kernels.h"
#include "runtime/pool.h"
#include "runtime/thread_state.h"

#define kernels_by_isa TYPED(kernels_by_isa)
#define cpu_matvec TYPED(cpu_matvec)
#define cpu_matmul TYPED(cpu_matmul)

extern __attribute__((visibility("hidden"))) const kernels *const kernels_by_isa[ISA_COUNT];

INLINE const kernels *active_kernels(void) { return kernels_by_isa[process_settings()->isa]; }

tsr_status cpu_matvec(tsr_handle h, const matvec *p);
tsr_status cpu_matmul(tsr_handle h, const matmul *p);

/* Rough times on one core, for the pool: 64 bytes and 32 four-byte multiply-adds a nanosecond. */
INLINE int64_t time_to_read(int64_t scalars) { return scalars / LINE; }

INLINE int64_t time_to_multiply(int64_t m, int64_t n, int64_t k) {
    int64_t products = 0;
    if (__builtin_mul_overflow(m * n, k, &products)) products = INT64_MAX;
    return products / (32 * 4 / (SCALAR_BYTES * PARTS));
}

/* Part `part` of `total` things cut into `parts` nearly equal runs, at multiples of `grain`. */
INLINE range even_part(int64_t total, int64_t grain, int64_t parts, int64_t part) {
    int64_t grains = divide_up(total, grain);
    return (range){grains * part / parts * grain, min(grains * (part + 1) / parts * grain, total)};
}

INLINE int64_t length_of(range r) { return r.end - r.begin; }
