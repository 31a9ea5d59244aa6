#include "conventions.h"

#include "libraries.h"

#include <stddef.h>
#include <stdint.h>

/* As a 32-bit integer this is 2, and the second element is found. In 64 bits it is negative. */
static const int64_t two_or_negative = 2 - (INT64_C(1) << 32);
static const float ascending[] = {1, 2};

static bool fortran_is_wide(void *definition) {
    int32_t (*isamax)(const int64_t *, const float *, const int64_t *) = definition;
    return isamax(&two_or_negative, ascending, &(int64_t){1}) != 2;
}

static bool cblas_is_wide(void *definition) {
    int32_t (*isamax)(int64_t, const float *, int64_t) = definition;
    return isamax(two_or_negative, ascending, 1) != 1;
}

/* Without a hidden argument, the first is a negative n. With one, the second is an n of 0, and the
 * empty sum replaces the first. */
static bool hides_result(void *definition) {
    void (*dot)(int64_t *, int64_t *, int64_t *, int64_t *, int64_t *, int64_t *) = definition;
    _Alignas(16) int64_t first[2] = {-1, -1};
    _Alignas(16) int64_t zeros[2] = {0};
    dot(first, zeros, zeros, zeros, zeros, zeros);
    return first[0] != -1;
}

/* Where the libraries that may be meant disagree, the usual convention is assumed. So it is when
 * one of them answers through another BLAS name, and comes back here. */
static bool holds_for_all(const struct displaced *found, bool (*test)(void *)) {
    static _Thread_local bool trying;
    if (trying) return false;
    trying = true;
    bool holds = found->count > 0;
    for (int i = 0; holds && i < found->count; i++) holds = test(found->definitions[i]);
    trying = false;
    return holds;
}

bool expects_wide_integers(const void *caller) {
    struct displaced found = find_displaced(caller, "isamax_");
    if (found.count > 0) return holds_for_all(&found, fortran_is_wide);
    found = find_displaced(caller, "cblas_isamax");
    return holds_for_all(&found, cblas_is_wide);
}

void *with_hidden_result(const void *caller, const char *symbol) {
    struct displaced found = find_displaced(caller, symbol);
    return holds_for_all(&found, hides_result) ? found.definitions[0] : NULL;
}
