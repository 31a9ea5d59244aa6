#include "symbols.h"

#include "harness/random.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

/* clang-format off */
#define TWINS(f, name) f(name##_) f(name##_64_)
#define STANDARD(f, name) TWINS(f, name) f(cblas_##name) f(cblas_##name##_64)
#define EVERY(f, name) f(tsr_##name) STANDARD(f, name)
#define FUNCTION(f, name) EVERY(f, name) TWINS(f, name##sub)
#define COMPLEX_FUNCTION(f, name) \
    f(tsr_##name) TWINS(f, name) TWINS(f, name##sub) f(cblas_##name##_sub) f(cblas_##name##_sub_64)
#define FOUR(f, entrances, first, stem) \
    entrances(f, first##s##stem) entrances(f, first##d##stem) \
    entrances(f, first##c##stem) entrances(f, first##z##stem)

#define SYMBOLS(f) \
    FOUR(f, EVERY, , copy) FOUR(f, EVERY, , swap) FOUR(f, EVERY, , axpy) FOUR(f, EVERY, , axpby) \
    FOUR(f, EVERY, , scal) EVERY(f, csscal) EVERY(f, zdscal) \
    EVERY(f, srot) EVERY(f, drot) EVERY(f, csrot) EVERY(f, zdrot) FOUR(f, EVERY, , rotg) \
    f(tsr_crot) f(tsr_zrot) EVERY(f, srotm) EVERY(f, drotm) EVERY(f, srotmg) EVERY(f, drotmg) \
    FUNCTION(f, sdot) FUNCTION(f, ddot) FUNCTION(f, dsdot) FUNCTION(f, sdsdot) \
    COMPLEX_FUNCTION(f, cdotu) COMPLEX_FUNCTION(f, zdotu) \
    COMPLEX_FUNCTION(f, cdotc) COMPLEX_FUNCTION(f, zdotc) \
    FUNCTION(f, sasum) FUNCTION(f, dasum) FUNCTION(f, scasum) FUNCTION(f, dzasum) \
    FUNCTION(f, snrm2) FUNCTION(f, dnrm2) FUNCTION(f, scnrm2) FUNCTION(f, dznrm2) \
    FOUR(f, FUNCTION, i, amax) FOUR(f, EVERY, i, amin) \
    STANDARD(f, scabs1) STANDARD(f, dcabs1) TWINS(f, scabs1sub) TWINS(f, dcabs1sub)
/* clang-format on */

#define DECLARE(name) any_function name;
SYMBOLS(DECLARE)

#define ENTRY(name) {#name, name},
static const struct {
    char symbol[SYMBOL_SIZE];
    any_function *function;
} symbols[] = {SYMBOLS(ENTRY)};

void spell_symbol(const char *name, enum entrance entrance, char symbol[SYMBOL_SIZE]) {
    static const char *const endings[ENTRANCES] = {"", "_", "_64_", "", "_64", "sub_", "sub_64_"};
    static const char *const prefixes[ENTRANCES] = {"tsr_", "", "", "cblas_", "cblas_", "", ""};
    const bool is_cblas = entrance == CBLAS || entrance == CBLAS_64;
    const bool is_complex_dot = strstr(name, "dotu") || strstr(name, "dotc");
    snprintf(symbol, SYMBOL_SIZE, "%s%s%s%s", prefixes[entrance], name,
             is_cblas && is_complex_dot ? "_sub" : "", endings[entrance]);
}

any_function *function_for(const char *name, enum entrance entrance) {
    char symbol[SYMBOL_SIZE];
    spell_symbol(name, entrance, symbol);
    for (int64_t i = 0; i < COUNT(symbols); i++)
        if (strcmp(symbols[i].symbol, symbol) == 0) return symbols[i].function;
    return NULL;
}
