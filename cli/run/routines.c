#include "routines.h"

#define ROUTINE(name, interfaces, arguments, result) {#name, arguments, GIVES_##result},
const struct blas_routine blas_routines[] = {EACH_ROUTINE(ROUTINE)};

#define SPELLING(prefix, suffix, interface, width) {prefix, suffix, IN_##interface, WIDTH_##width},
const struct spelling spellings[] = {EACH_SPELLING(SPELLING)};
