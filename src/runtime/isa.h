/* The features of a processor, and the instruction sets that kernels are compiled for. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* A feature counts only if the operating system also saves its registers. */
typedef uint32_t feature_set;
enum {
    FEATURE_SSE2 = 1 << 0,
    FEATURE_AVX = 1 << 1,
    FEATURE_FMA = 1 << 2,
    FEATURE_F16C = 1 << 3,
    FEATURE_AVX2 = 1 << 4,
    FEATURE_AVX_VNNI = 1 << 5,
    FEATURE_AVX512_F = 1 << 6,
    FEATURE_AVX512_DQ = 1 << 7,
    FEATURE_AVX512_BW = 1 << 8,
    FEATURE_AVX512_VL = 1 << 9,
    FEATURE_AVX512_VNNI = 1 << 10,

    FEATURE_NEON = 1 << 11,
    FEATURE_DOT_PRODUCT = 1 << 12, /* sdot and udot */
};

enum {
    AVX2_NEEDS = FEATURE_SSE2 | FEATURE_AVX | FEATURE_FMA | FEATURE_F16C | FEATURE_AVX2,
    AVX512_NEEDS =
        AVX2_NEEDS | FEATURE_AVX512_F | FEATURE_AVX512_DQ | FEATURE_AVX512_BW | FEATURE_AVX512_VL,
};

/* The instruction sets. Of two that a processor runs, the later is preferred. The columns are:
 *
 *     name       as in TESSERA_ISA, in src/CMakeLists.txt and in the names of the kernels
 *     built      where every family of kernels is compiled for it; see below
 *     needs      the features that its code uses
 *     narrower   its relative with registers of half the width and the same bits, or else itself
 *
 * Each row is a call of `_`, which gets `extra` as its first argument. */
/* clang-format off */
#define EACH_ISA(_, extra)                                                                         \
    _(extra, generic, EVERYWHERE, 0,            generic)                                           \
    _(extra, nofma,   ON_X86,     FEATURE_SSE2, nofma)                                             \
    _(extra, avx2,    ON_X86,     AVX2_NEEDS,   avx2)                                              \
    _(extra, avx512,  ON_X86,     AVX512_NEEDS, avx2)                                              \
    _(extra, neon,    ON_ARM,     FEATURE_NEON, neon)
/* clang-format on */

/* The values of `built`. Each keeps its argument where the set is built, and drops it elsewhere.
 * BY_FAMILY is for a set that only some families have, which name it as cpu/variants.h shows. */
#define EVERYWHERE(...) __VA_ARGS__
#define BY_FAMILY(...)
#ifdef __x86_64__
#define ON_X86(...) __VA_ARGS__
#else
#define ON_X86(...)
#endif
#ifdef __aarch64__
#define ON_ARM(...) __VA_ARGS__
#else
#define ON_ARM(...)
#endif

#define ISA_ID(extra, name, ...) ISA_##name,
typedef enum { EACH_ISA(ISA_ID, ) ISA_COUNT } isa_id;

/* Some instruction sets, with a bit for each isa_id. */
typedef uint32_t isa_set;

/* `0 EACH_ISA(OR_ISA_BIT, )` is the set of the rows that are built here. */
#define OR_ISA_BIT(extra, name, built, ...) built(| 1U << ISA_##name)
enum { COMMON_ISAS = 0 EACH_ISA(OR_ISA_BIT, ) /* those that every family has */ };

/* The most preferred. Every set that is asked holds `generic`, so none is empty. */
static inline isa_id best_isa(isa_set isas) { return 31 - __builtin_clz(isas); }

extern const char *const tsri_isa_names[ISA_COUNT];

/* This asks the processor each time, which is slow in a virtual machine. */
feature_set tsri_processor_features(void);

/* The instruction sets that need no other features than these. */
isa_set tsri_isas_with(feature_set features);

bool tsri_isa_runs_here(isa_id isa);

/* `isa` itself, and the less preferred sets that need no feature beyond its own. */
isa_set tsri_isas_up_to(isa_id isa);

isa_id tsri_narrower_isa(isa_id isa);
