/* The features that the library finds are those that Linux lists. */
#include "process.h"
#include "runtime/isa.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    feature_set feature;
    const char *name_in_linux;
} FEATURES[] = {
    {FEATURE_SSE2, " sse2 "},
    {FEATURE_AVX, " avx "},
    {FEATURE_FMA, " fma "},
    {FEATURE_F16C, " f16c "},
    {FEATURE_AVX2, " avx2 "},
    {FEATURE_AVX_VNNI, " avx_vnni "},
    {FEATURE_AVX512_F, " avx512f "},
    {FEATURE_AVX512_DQ, " avx512dq "},
    {FEATURE_AVX512_BW, " avx512bw "},
    {FEATURE_AVX512_VL, " avx512vl "},
    {FEATURE_AVX512_VNNI, " avx512_vnni "},
    {FEATURE_NEON, " asimd "},
    {FEATURE_DOT_PRODUCT, " asimddp "},
};

/* The first processor's list, with a space after its last name too. The caller frees it. */
static char *read_flags(void) {
    FILE *file = fopen("/proc/cpuinfo", "r");
    assert_non_null(file);
    char *line = NULL;
    size_t size = 0;
    do {
        assert_true(getline(&line, &size, file) > 0);
    } while (strstr(line, "flags") != line && strstr(line, "Features") != line);
    fclose(file);
    line[strcspn(line, "\n")] = ' ';
    return line;
}

/* An older Linux has no name for a newer feature, so the library may find those two unlisted. */
TEST(features_are_those_of_linux) {
    const feature_set newer = FEATURE_AVX_VNNI | FEATURE_DOT_PRODUCT;
    char *flags = read_flags();
    feature_set listed = 0;
    for (size_t i = 0; i < sizeof FEATURES / sizeof *FEATURES; i++)
        if (strstr(flags, FEATURES[i].name_in_linux)) listed |= FEATURES[i].feature;
    free(flags);
    assert_int_equal(tsri_processor_features() & (listed | ~newer), listed);
}

#ifdef __x86_64__
TEST(a_set_needs_each_of_its_features) {
    assert_int_equal(best_isa(tsri_isas_with(AVX512_NEEDS)), ISA_avx512);
    assert_int_equal(best_isa(tsri_isas_with(AVX512_NEEDS & ~FEATURE_AVX512_BW)), ISA_avx2);
    assert_int_equal(best_isa(tsri_isas_with(AVX512_NEEDS & ~FEATURE_F16C)), ISA_nofma);
    assert_int_equal(best_isa(tsri_isas_with(0)), ISA_generic);
}
#endif

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(features_are_those_of_linux),
#ifdef __x86_64__
        cmocka_unit_test(a_set_needs_each_of_its_features),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
