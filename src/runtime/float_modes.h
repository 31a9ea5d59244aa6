/* Conversions round to nearest and keep subnormals whatever the caller's floating-point modes are,
 * and raise none of its flags. So they run between these two, behind a call that is not inlined. */
#pragma once

#ifdef __x86_64__
typedef unsigned float_modes; /* fegetenv would also save the x87's state, which is slow */

static inline float_modes enter_standard_modes(void) {
    enum { FLAGS = 0x3f, STANDARD = 0x1f80 };
    float_modes callers = __builtin_ia32_stmxcsr();
    if ((callers & ~FLAGS) != STANDARD) __builtin_ia32_ldmxcsr(STANDARD);
    return callers;
}

static inline void restore_modes(float_modes callers) { __builtin_ia32_ldmxcsr(callers); }
#else
#include <fenv.h>

typedef fenv_t float_modes;

static inline float_modes enter_standard_modes(void) {
    float_modes callers;
    fegetenv(&callers);
    fesetenv(FE_DFL_ENV);
    return callers;
}

static inline void restore_modes(float_modes callers) { fesetenv(&callers); }
#endif
