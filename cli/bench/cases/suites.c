/* The built-in case lists. */
#include "cases.h"

#include "suite_texts.h" /* CMake makes a SUITE_ string of each file in ../suites */

#include <strings.h>

const struct suite suites[] = {
    {"quick", "all three levels at small and middling sizes, in a few seconds (the default)",
     SUITE_QUICK},
    {"blas", "all three levels, from tiny sizes to beyond the caches", SUITE_BLAS},
    {"operators", "symv, trmv, tbmv and symm, from tiny sizes to beyond the caches",
     SUITE_OPERATORS},
    {"variety", "the same four at other sizes, mostly odd, in every type and letter",
     SUITE_VARIETY},
    {"sizes", "six kinds of product, each from n = 5 to beyond the caches, for plots", SUITE_SIZES},
    {"forms", "the _into, _dia and _invariant forms, beside their baselines", SUITE_FORMS},
    {"gpu", "the GPU's routines at sizes that fill it (the default for --device cuda)", SUITE_GPU},
    {"batches", "10,000 gemms of order 3 to 32, beside the peers' batch calls and loops",
     SUITE_BATCHES},
    {"lapack", "LAPACK's routines in every type, at tiny, middling and large sizes", SUITE_LAPACK},
    {"lapack-batches",
     "10,000 factorisations or solves of order 3 to 16, beside loops over the peers",
     SUITE_LAPACK_BATCHES},
    {"geam", "transposes and sums from 64 KiB to 64 MiB, beside memcpy", SUITE_GEAM},
    {"tiles", "the five suites below",
     SUITE_TILES_INSERT SUITE_TILES_CONVERT SUITE_TILES_WEIGHTS SUITE_TILES_SQUARE
         SUITE_TILES_NARROW},
    {"tiles-insert", "aligned inserts from 64 KiB to 64 MiB, beside memcpy", SUITE_TILES_INSERT},
    {"tiles-convert", "f32 to and from 8- and 4-bit types, beside ml_dtypes; quantize",
     SUITE_TILES_CONVERT},
    {"tiles-weights", "1 to 4 rows times narrow weights, beside the peers' f32 product",
     SUITE_TILES_WEIGHTS},
    {"tiles-square", "square products in every float type, beside our own sgemm",
     SUITE_TILES_SQUARE},
    {"tiles-narrow", "bf16 and i8 products, beside MKL's or cuBLAS's of those types",
     SUITE_TILES_NARROW},
};
const size_t suite_count = sizeof suites / sizeof *suites;

const struct suite *find_suite(const char *name) {
    for (size_t i = 0; i < suite_count; i++)
        if (strcasecmp(name, suites[i].name) == 0) return &suites[i];
    return NULL;
}
