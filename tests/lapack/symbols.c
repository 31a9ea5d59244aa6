/* LAPACK's routines by name. Unlike dlsym, this works in a static link. */
#include "harness/symbols.h"
#include "harness/random.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* clang-format off */
#define EVERY(f, name) f(tsr_##name) f(name##_) f(name##_64_)
#define REAL(f, stem) EVERY(f, s##stem) EVERY(f, d##stem)
#define COMPLEX(f, stem) EVERY(f, c##stem) EVERY(f, z##stem)
#define ANY(f, stem) REAL(f, stem) COMPLEX(f, stem)

#define SYMBOLS(f) \
    ANY(f, getrf) ANY(f, getrs) ANY(f, gesv) ANY(f, getri) ANY(f, laswp) \
    ANY(f, potrf) ANY(f, potrs) ANY(f, posv) ANY(f, potri) \
    ANY(f, lauum) ANY(f, trtri) ANY(f, trtrs) \
    ANY(f, sytrf) ANY(f, sytrs) ANY(f, sysv) COMPLEX(f, hetrf) COMPLEX(f, hetrs) COMPLEX(f, hesv) \
    ANY(f, geqrf) ANY(f, gelqf) ANY(f, geqp3) ANY(f, gels) \
    REAL(f, orgqr) REAL(f, orglq) REAL(f, ormqr) REAL(f, ormlq) \
    COMPLEX(f, ungqr) COMPLEX(f, unglq) COMPLEX(f, unmqr) COMPLEX(f, unmlq) \
    ANY(f, larfg) ANY(f, larft) ANY(f, larfb) \
    ANY(f, gbtrf) ANY(f, gbtrs) ANY(f, gbsv) ANY(f, pbtrf) ANY(f, pbtrs) ANY(f, pbsv) \
    ANY(f, gtsv) ANY(f, ptsv)
/* clang-format on */

#define DECLARE(name) any_function name;
SYMBOLS(DECLARE)

#define ENTRY(name) {#name, name},
static const struct {
    char name[16];
    any_function *function;
} symbols[] = {SYMBOLS(ENTRY)};

any_function *lapack_function_named(const char *symbol) {
    for (int64_t i = 0; i < COUNT(symbols); i++)
        if (strcmp(symbols[i].name, symbol) == 0) return symbols[i].function;
    fprintf(stderr, "there is no %s\n", symbol);
    abort();
}
