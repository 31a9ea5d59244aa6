/* Which instruction sets this processor runs. */
#include "runtime/settings.h"

const char *const tsri_isa_names[ISA_COUNT] = {
    [ISA_GENERIC] = "generic", [ISA_NOFMA] = "nofma",   [ISA_NEON] = "neon",
    [ISA_AVX2] = "avx2",       [ISA_AVX512] = "avx512",
};

#if defined __x86_64__
#include <cpuid.h>

/* clang's __builtin_cpu_supports does not know this one. */
static bool has_f16c(void) {
    unsigned r[4] = {0};
    return __get_cpuid(1, &r[0], &r[1], &r[2], &r[3]) && r[2] & bit_F16C;
}
#endif

bool tsri_isa_runs_here(isa_id isa) {
    bool runs[ISA_COUNT] = {[ISA_GENERIC] = true};
#if defined __x86_64__
    /* These built-ins also check that the operating system saves the registers. */
    __builtin_cpu_init();
    runs[ISA_NOFMA] = true;
    runs[ISA_AVX2] = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && has_f16c();
    runs[ISA_AVX512] = runs[ISA_AVX2] && __builtin_cpu_supports("avx512f") &&
                       __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw") &&
                       __builtin_cpu_supports("avx512vl");
#elif defined __aarch64__
    runs[ISA_NEON] = true;
#endif
    return runs[isa];
}
