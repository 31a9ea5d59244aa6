/* Finding the processor's features, and the instruction sets that they allow. */
#include "runtime/isa.h"

static bool has_all(uint32_t bits, uint32_t wanted) { return (bits & wanted) == wanted; }

/* ---- Features ---- */

#if defined __x86_64__
#include <cpuid.h>

/* Bits of XCR0, which tells the registers that the operating system saves. */
enum {
    SAVES_YMM = 0x06,             /* the 16-byte registers, and their upper halves */
    SAVES_ZMM = SAVES_YMM | 0xe0, /* also the masks, the upper 32 bytes, and registers 16 to 31 */
};

/* The words of cpuid's answers that tell of our features, by leaf, subleaf and register. */
typedef enum { LEAF_1_ECX, LEAF_7_EBX, LEAF_7_ECX, LEAF_7_1_EAX, CPUID_WORDS } cpuid_word;

/* Older compilers' <cpuid.h> has no name for AVX-VNNI's bit, or a wrong one. */
enum { AVX_VNNI_BIT = 1 << 4 };

static const struct {
    feature_set feature;
    cpuid_word word;
    unsigned bit, saves;
} x86_features[] = {
    {FEATURE_AVX, LEAF_1_ECX, bit_AVX, SAVES_YMM},
    {FEATURE_FMA, LEAF_1_ECX, bit_FMA, SAVES_YMM},
    {FEATURE_F16C, LEAF_1_ECX, bit_F16C, SAVES_YMM},
    {FEATURE_AVX2, LEAF_7_EBX, bit_AVX2, SAVES_YMM},
    {FEATURE_AVX_VNNI, LEAF_7_1_EAX, AVX_VNNI_BIT, SAVES_YMM},
    {FEATURE_AVX512_F, LEAF_7_EBX, bit_AVX512F, SAVES_ZMM},
    {FEATURE_AVX512_DQ, LEAF_7_EBX, bit_AVX512DQ, SAVES_ZMM},
    {FEATURE_AVX512_BW, LEAF_7_EBX, bit_AVX512BW, SAVES_ZMM},
    {FEATURE_AVX512_VL, LEAF_7_EBX, bit_AVX512VL, SAVES_ZMM},
    {FEATURE_AVX512_VNNI, LEAF_7_ECX, bit_AVX512VNNI, SAVES_ZMM},
};

/* The processor is asked directly. gcc's __builtin_cpu_supports reports no feature at all if it
 * does not know the maker, as with Hygon and Zhaoxin. */
feature_set tsri_processor_features(void) {
    unsigned words[CPUID_WORDS] = {0};
    unsigned last_subleaf = 0;
    unsigned unused = 0;
    __get_cpuid(1, &unused, &unused, &words[LEAF_1_ECX], &unused);
    __get_cpuid_count(7, 0, &last_subleaf, &words[LEAF_7_EBX], &words[LEAF_7_ECX], &unused);
    if (last_subleaf >= 1) __get_cpuid_count(7, 1, &words[LEAF_7_1_EAX], &unused, &unused, &unused);

    unsigned saves = 0;
    if (words[LEAF_1_ECX] & bit_OSXSAVE) __asm__ volatile("xgetbv" : "=a"(saves) : "c"(0) : "edx");

    feature_set features = FEATURE_SSE2; /* It is a part of x86-64. */
    for (unsigned i = 0; i < sizeof x86_features / sizeof *x86_features; i++) {
        bool is_present = words[x86_features[i].word] & x86_features[i].bit;
        if (is_present && has_all(saves, x86_features[i].saves))
            features |= x86_features[i].feature;
    }
    return features;
}
#elif defined __aarch64__
#include <sys/auxv.h>

feature_set tsri_processor_features(void) {
    feature_set features = FEATURE_NEON; /* It is a part of AArch64. */
    if (getauxval(AT_HWCAP) & HWCAP_ASIMDDP) features |= FEATURE_DOT_PRODUCT;
    return features;
}
#else
feature_set tsri_processor_features(void) { return 0; }
#endif

/* ---- Instruction sets ---- */

#define NAME_OF(extra, name, built, needs, narrower) #name,
#define NEEDS_OF(extra, name, built, needs, narrower) (needs),
#define NARROWER_OF(extra, name, built, needs, narrower) ISA_##narrower,

const char *const tsri_isa_names[ISA_COUNT] = {EACH_ISA(NAME_OF, )};
static const feature_set needs_of[ISA_COUNT] = {EACH_ISA(NEEDS_OF, )};
static const isa_id narrower_of[ISA_COUNT] = {EACH_ISA(NARROWER_OF, )};

isa_set tsri_isas_with(feature_set features) {
    isa_set isas = 0;
    for (isa_id isa = 0; isa < ISA_COUNT; isa++)
        if (has_all(features, needs_of[isa])) isas |= 1U << isa;
    return isas;
}

bool tsri_isa_runs_here(isa_id isa) { return has_all(tsri_processor_features(), needs_of[isa]); }

isa_set tsri_isas_up_to(isa_id isa) {
    isa_set not_later = (2U << isa) - 1;
    return tsri_isas_with(needs_of[isa]) & not_later;
}

isa_id tsri_narrower_isa(isa_id isa) { return narrower_of[isa]; }
