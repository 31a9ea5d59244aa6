#include "float_mode.h"

#include <fenv.h>

#if defined(__x86_64__)
#include <xmmintrin.h>

enum { FLUSH_BITS = 0x8040, FLAG_BITS = 0x3f }; /* FTZ and DAZ together match Arm's FZ */
uint64_t float_controls(void) { return _mm_getcsr() & ~FLAG_BITS; }
static void set_controls(uint64_t controls) { _mm_setcsr(controls); }

#elif defined(__aarch64__)

enum { FLUSH_BITS = 1 << 24 };
uint64_t float_controls(void) {
    uint64_t controls = 0;
    __asm__ volatile("mrs %0, fpcr" : "=r"(controls));
    return controls;
}
static void set_controls(uint64_t controls) { __asm__ volatile("msr fpcr, %0" : : "r"(controls)); }

#else
#error "The tests do not know this processor's flush-to-zero mode"
#endif

void float_mode_set(enum mode mode) {
    static const int rounding[MODES] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO,
                                        FE_TONEAREST};
    fesetround(rounding[mode]);
    set_controls((float_controls() & ~(uint64_t)FLUSH_BITS) |
                 (mode == MODE_FLUSH ? FLUSH_BITS : 0));
}
