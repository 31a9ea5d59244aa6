/* Loops and calls that the compiler must see with constants, to keep arrays in registers. */
#pragma once

#ifdef ROLLED_UP
#define UNROLL
#elif defined __clang__
#define UNROLL _Pragma("clang loop unroll(full)")
#else
#define UNROLL _Pragma("GCC unroll 16")
#endif

/* A loop over i from 0, whose count is constant once inlined. */
/* NOLINTNEXTLINE(bugprone-macro-parentheses): i is being declared */
#define UNROLLED(i, count) UNROLL for (int i = 0; i < (count); i++)

/* call(k, ...) if the value is the constant k, and k is at most `most`. */
#define CASE_OF(k, value, most, call, ...)                                                         \
    ((k) <= (most) && (value) == (k) ? call(k, __VA_ARGS__) : (void)0)

/* call(value, ...), with the value, from 1 to `most` <= 9, as a constant. clang would unroll a loop
 * over the cases too late to keep the callee's arrays in registers. */
#define WITH_CONSTANT(value, most, call, ...)                                                      \
    (CASE_OF(1, value, most, call, __VA_ARGS__), CASE_OF(2, value, most, call, __VA_ARGS__),       \
     CASE_OF(3, value, most, call, __VA_ARGS__), CASE_OF(4, value, most, call, __VA_ARGS__),       \
     CASE_OF(5, value, most, call, __VA_ARGS__), CASE_OF(6, value, most, call, __VA_ARGS__),       \
     CASE_OF(7, value, most, call, __VA_ARGS__), CASE_OF(8, value, most, call, __VA_ARGS__),       \
     CASE_OF(9, value, most, call, __VA_ARGS__))
