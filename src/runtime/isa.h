/* The instruction sets that have kernels, and which of them this processor runs. */
#pragma once

#include <stdbool.h>

/* In order of preference, least first. */
typedef enum { ISA_GENERIC, ISA_NOFMA, ISA_NEON, ISA_AVX2, ISA_AVX512, ISA_COUNT } isa_id;

extern const char *const tsri_isa_names[ISA_COUNT];

bool tsri_isa_runs_here(isa_id isa);
isa_id tsri_best_isa(void);
