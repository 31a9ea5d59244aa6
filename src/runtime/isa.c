/* Which instruction sets this processor runs. */
#include "runtime/settings.h"

const char *const tsri_isa_names[ISA_COUNT] = {
    [ISA_GENERIC] = "generic", [ISA_NOFMA] = "nofma",   [ISA_NEON] = "neon",
    [ISA_AVX2] = "avx2",       [ISA_AVX512] = "avx512",
};

#if defined __x86_64__
#include <cpuid.h>

/* The processor is asked directly. gcc's __builtin_cpu_supports reports no feature at all if it
 * does not know the maker, as with Hygon and Zhaoxin. */
typedef struct {
    unsigned basic;    /* ecx of leaf 1 */
    unsigned extended; /* ebx of leaf 7 */
    unsigned saved;    /* XCR0: the registers that the operating system saves */
} x86_features;

enum {
    SAVES_YMM = 0x06,             /* the 16-byte registers, and their upper halves */
    SAVES_ZMM = SAVES_YMM | 0xe0, /* also the masks, the upper 32 bytes, and registers 16 to 31 */
};

static x86_features read_features(void) {
    x86_features f = {0};
    unsigned unused = 0;
    __get_cpuid(1, &unused, &unused, &f.basic, &unused);
    __get_cpuid_count(7, 0, &unused, &f.extended, &unused, &unused);
    if (f.basic & bit_OSXSAVE) __asm__ volatile("xgetbv" : "=a"(f.saved) : "c"(0) : "edx");
    return f;
}

static bool has_all(unsigned bits, unsigned wanted) { return (bits & wanted) == wanted; }
#endif

bool tsri_isa_runs_here(isa_id isa) {
    bool runs[ISA_COUNT] = {[ISA_GENERIC] = true};
#if defined __x86_64__
    x86_features f = read_features();
    runs[ISA_NOFMA] = true;
    runs[ISA_AVX2] = has_all(f.saved, SAVES_YMM) &&
                     has_all(f.basic, bit_AVX | bit_FMA | bit_F16C) &&
                     has_all(f.extended, bit_AVX2);
    runs[ISA_AVX512] =
        runs[ISA_AVX2] && has_all(f.saved, SAVES_ZMM) &&
        has_all(f.extended, bit_AVX512F | bit_AVX512DQ | bit_AVX512BW | bit_AVX512VL);
#elif defined __aarch64__
    runs[ISA_NEON] = true;
#endif
    return runs[isa];
}
