/* The vector type and the operations that C spells alike everywhere, given VEC_BYTES. */
#pragma once

#include "core/scalar.h"

#include <string.h>

#define LANES (VEC_BYTES / REAL_BYTES)

enum {
    VEC = VEC_BYTES / SCALAR_BYTES, /* scalars in a vector */
    QUAD = 16 / SCALAR_BYTES,       /* scalars in a quad */
    QUAD_LANES = 16 / REAL_BYTES,
    MASK_REACH = 32, /* how far from lane 0 the edge of a mask may be asked for, either way */
};

typedef real vec __attribute__((vector_size(VEC_BYTES)));
typedef real loose_vec __attribute__((vector_size(VEC_BYTES), aligned(REAL_BYTES), may_alias));
typedef __typeof__(((vec){0} < (vec){0})[0]) lane_integer;
typedef lane_integer ivec __attribute__((vector_size(VEC_BYTES)));

/* A loop whose count is constant once inlined. Arrays indexed by it stay in registers. */
#ifdef ROLLED_UP
#define UNROLL
#elif defined __clang__
#define UNROLL _Pragma("clang loop unroll(full)")
#else
#define UNROLL _Pragma("GCC unroll 16")
#endif
/* NOLINTNEXTLINE(bugprone-macro-parentheses): i is being declared */
#define UNROLLED(i, count) UNROLL for (int i = 0; i < (count); i++)

/* call(value, ...), with the value, from 1 to `most` <= 9, as a constant. clang would unroll a loop
 * over the cases too late to keep the callee's arrays in registers. */
#define WITH_CONSTANT(value, most, call, ...)                                                      \
    (CASE_OF(1, value, most, call, __VA_ARGS__), CASE_OF(2, value, most, call, __VA_ARGS__),       \
     CASE_OF(3, value, most, call, __VA_ARGS__), CASE_OF(4, value, most, call, __VA_ARGS__),       \
     CASE_OF(5, value, most, call, __VA_ARGS__), CASE_OF(6, value, most, call, __VA_ARGS__),       \
     CASE_OF(7, value, most, call, __VA_ARGS__), CASE_OF(8, value, most, call, __VA_ARGS__),       \
     CASE_OF(9, value, most, call, __VA_ARGS__))
#define CASE_OF(k, value, most, call, ...)                                                         \
    ((k) <= (most) && (value) == (k) ? call(k, __VA_ARGS__) : (void)0)

/* f(0), f(1) and so on, for every lane. */
#if LANES == 2
#define EACH_LANE(f) f(0), f(1)
#elif LANES == 4
#define EACH_LANE(f) f(0), f(1), f(2), f(3)
#elif LANES == 8
#define EACH_LANE(f) f(0), f(1), f(2), f(3), f(4), f(5), f(6), f(7)
#else
#define EACH_LANE(f)                                                                               \
    f(0), f(1), f(2), f(3), f(4), f(5), f(6), f(7), f(8), f(9), f(10), f(11), f(12), f(13), f(14), \
        f(15)
#endif

INLINE vec v_zero(void) { return (vec){0}; }
INLINE vec v_load(const scalar *p) { return *(const loose_vec *)p; }
INLINE void v_store(scalar *p, vec v) { *(loose_vec *)p = v; }

INLINE vec v_splat(real x) {
#define THE_SAME(lane) x
    return (vec){EACH_LANE(THE_SAME)};
}

/* Hides where v came from. A compiler would otherwise load it again for each use. */
INLINE vec v_in_register(vec v) {
#ifdef __x86_64__
    __asm__("" : "+v"(v));
#endif
    return v;
}

INLINE real real_in_register(real x) {
#ifdef __x86_64__
    __asm__("" : "+v"(x));
#endif
    return x;
}

/* Hides where p came from. A compiler would otherwise keep a pointer of its own for each offset
 * from p that a loop uses, and run out of registers. */
INLINE const scalar *in_register(const scalar *p) {
    __asm__("" : "+r"(p));
    return p;
}

/* v_store_first without a masked store, which is slow to pass its values on to a later load. */
INLINE void store_in_pieces(scalar *p, vec v, int64_t count) {
    if (count == VEC) {
        v_store(p, v);
        return;
    }
    int done = 0;
    UNROLLED (halving, __builtin_ctz(VEC)) {
        int piece = VEC / 2 >> halving;
        if (!(count & piece)) continue;
        memcpy(p + done, (const char *)&v + done * sizeof *p, piece * sizeof *p);
        done += piece;
    }
}
