#include "cpu/cpu.h"

const backend cpu_backend = {.matvec = cpu_matvec, .matmul = cpu_matmul};

#define KERNELS(isa) PASTE(TYPED(kernels), _, isa, )

extern const kernels KERNELS(generic), KERNELS(nofma), KERNELS(avx2), KERNELS(avx512),
    KERNELS(neon);

const kernels *const kernels_by_isa[ISA_COUNT] = {
    [ISA_GENERIC] = &KERNELS(generic),
#if defined __x86_64__
    [ISA_NOFMA] = &KERNELS(nofma),
    [ISA_AVX2] = &KERNELS(avx2),
    [ISA_AVX512] = &KERNELS(avx512),
#elif defined __aarch64__
    [ISA_NEON] = &KERNELS(neon),
#endif
};
