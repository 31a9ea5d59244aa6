#include "symbols.h"

#include "random.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* clang-format off */
#define NATIVE(f, name) f(tsr_##name)
#define EVERY(f, name) \
    f(tsr_##name) f(name##_) f(name##_64_) f(cblas_##name) f(cblas_##name##_64)
#define REAL(f, entrances, stem) entrances(f, s##stem) entrances(f, d##stem)
#define COMPLEX(f, entrances, stem) entrances(f, c##stem) entrances(f, z##stem)
#define ANY(f, entrances, stem) REAL(f, entrances, stem) COMPLEX(f, entrances, stem)

#define SYMBOLS(f) \
    ANY(f, EVERY, gemv) ANY(f, EVERY, gbmv) \
    REAL(f, EVERY, symv) COMPLEX(f, NATIVE, symv) COMPLEX(f, EVERY, hemv) \
    REAL(f, EVERY, spmv) COMPLEX(f, NATIVE, spmv) COMPLEX(f, EVERY, hpmv) \
    REAL(f, EVERY, sbmv) COMPLEX(f, EVERY, hbmv) \
    REAL(f, NATIVE, symv_into) COMPLEX(f, NATIVE, hemv_into) \
    ANY(f, EVERY, trmv) ANY(f, EVERY, tbmv) ANY(f, EVERY, tpmv) \
    ANY(f, NATIVE, trmv_into) ANY(f, NATIVE, tbmv_into) ANY(f, NATIVE, tbmv_dia) \
    ANY(f, EVERY, trsv) ANY(f, EVERY, tbsv) ANY(f, EVERY, tpsv) \
    REAL(f, EVERY, ger) COMPLEX(f, EVERY, geru) COMPLEX(f, EVERY, gerc) \
    REAL(f, EVERY, syr) COMPLEX(f, NATIVE, syr) COMPLEX(f, EVERY, her) \
    REAL(f, EVERY, spr) COMPLEX(f, NATIVE, spr) COMPLEX(f, EVERY, hpr) \
    REAL(f, EVERY, syr2) COMPLEX(f, NATIVE, syr2) COMPLEX(f, EVERY, her2) \
    REAL(f, EVERY, spr2) COMPLEX(f, EVERY, hpr2) \
    ANY(f, EVERY, gemm) ANY(f, EVERY, gemmtr) ANY(f, EVERY, gemmt) \
    ANY(f, EVERY, symm) COMPLEX(f, EVERY, hemm) \
    ANY(f, EVERY, syrk) COMPLEX(f, EVERY, herk) ANY(f, EVERY, syr2k) COMPLEX(f, EVERY, her2k) \
    ANY(f, NATIVE, syrkx) COMPLEX(f, NATIVE, herkx) \
    ANY(f, EVERY, trmm) ANY(f, EVERY, trsm)
/* clang-format on */

#define DECLARE(name) any_function name;
SYMBOLS(DECLARE)

#define ENTRY(name) {#name, name},
static const struct {
    char name[24];
    any_function *function;
} symbols[] = {SYMBOLS(ENTRY)};

any_function *function_named(const char *symbol) {
    for (int64_t i = 0; i < COUNT(symbols); i++)
        if (strcmp(symbols[i].name, symbol) == 0) return symbols[i].function;
    fprintf(stderr, "there is no %s\n", symbol);
    abort();
}
