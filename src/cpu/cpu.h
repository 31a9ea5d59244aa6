/* What the files of the CPU back end share. */
#pragma once

#include "core/backend.h"
#include "kernel/family.h"
#include "runtime/team.h"

#include <math.h>
#include <string.h>

EACH_OPERATION(OPERATION_PROTOTYPE, cpu)

#if defined __x86_64__
#define EACH_ISA(f, family)                                                                        \
    f(family, generic, ISA_GENERIC), f(family, nofma, ISA_NOFMA), f(family, avx2, ISA_AVX2),       \
        f(family, avx512, ISA_AVX512)
#elif defined __aarch64__
#define EACH_ISA(f, family) f(family, generic, ISA_GENERIC), f(family, neon, ISA_NEON)
#else
#define EACH_ISA(f, family) f(family, generic, ISA_GENERIC)
#endif
/* NOLINTBEGIN(bugprone-macro-parentheses): these make declarations and designators */
#define TABLE_NAME(family, isa, id) PASTE(TYPED(family), _, isa, )
#define TABLE_ENTRY(family, isa, id) [id] = &TABLE_NAME(family, isa, id)

/* Defines three functions that give a family's table. active_FAMILY() has that of the instruction
 * set in use, and so has loaded_FAMILY(), for a caller that knows that the settings are loaded.
 * narrower_FAMILY() has that for registers of half the width, if they run as well here. */
#define KERNEL_FAMILY(family)                                                                      \
    extern __attribute__((visibility("hidden"))) const family EACH_ISA(TABLE_NAME, family);        \
    static const family *const family##_by_isa[ISA_COUNT] = {EACH_ISA(TABLE_ENTRY, family)};       \
    INLINE const family *active_##family(void) {                                                   \
        return family##_by_isa[process_settings()->isa];                                           \
    }                                                                                              \
    INLINE const family *loaded_##family(void) { return family##_by_isa[tsri_settings.isa]; }      \
    INLINE const family *narrower_##family(void) {                                                 \
        isa_id isa = process_settings()->isa;                                                      \
        return family##_by_isa[isa == ISA_AVX512 ? ISA_AVX2 : isa];                                \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

/* Rough times on one core, for the pool: 64 bytes and 32 four-byte multiply-adds a nanosecond. */
INLINE int64_t time_to_read(int64_t scalars) { return scalars / LINE; }

INLINE int64_t time_to_multiply(int64_t m, int64_t n, int64_t k) {
    int64_t products = 0;
    if (__builtin_mul_overflow(m * n, k, &products)) products = INT64_MAX;
    return products / (32 * 4 / (SCALAR_BYTES * PARTS));
}

/* Part `part` of `total` things cut into `parts` nearly equal runs, at multiples of `grain`. */
INLINE range even_part(int64_t total, int64_t grain, int64_t parts, int64_t part) {
    if (parts == 1) return (range){0, total}; /* a division takes 90 cycles on Skylake */
    int64_t grains = divide_up(total, grain);
    return (range){grains * part / parts * grain, min(grains * (part + 1) / parts * grain, total)};
}

/* The same for the columns of a triangle, in equal areas. */
INLINE range triangle_part(int64_t n, bool lower, int parts, int part) {
    range from_short_side = {(int64_t)((double)n * sqrt((double)part / parts)),
                             (int64_t)((double)n * sqrt((double)(part + 1) / parts))};
    return lower ? (range){n - from_short_side.end, n - from_short_side.begin} : from_short_side;
}

INLINE range piece_at(int64_t begin, int64_t length, int64_t end) {
    return (range){begin, min(begin + length, end)};
}

/* Strided vectors pass through buffers of this many scalars, which stay in the L1 cache. */
enum { CHUNK = 4096 / SCALAR_BYTES };

INLINE void gather(in_vector from, range elements, scalar *to) {
    if (from.inc == 1)
        memcpy(to, from.first + elements.begin, length_of(elements) * sizeof *to);
    else
        for (int64_t i = elements.begin; i < elements.end; i++) *to++ = from.first[i * from.inc];
}

INLINE void scatter(const scalar *from, range elements, out_vector to) {
    if (to.inc == 1)
        memcpy(to.first + elements.begin, from, length_of(elements) * sizeof *from);
    else
        for (int64_t i = elements.begin; i < elements.end; i++) to.first[i * to.inc] = *from++;
}
