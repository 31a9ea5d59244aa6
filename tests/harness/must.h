/* What the tests themselves cannot go on without. */
#pragma once

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <tessera.h>

static inline _Noreturn void give_up(const char *what) {
    perror(what);
    abort();
}

static inline void *must_allocate(int64_t count, size_t size) {
    void *memory = calloc(count > 0 ? count : 1, size);
    if (!memory) give_up("calloc");
    return memory;
}

/* For a call that only prepares a case. */
static inline void must_succeed(tsr_status status) {
    if (status == TSR_SUCCESS) return;
    fprintf(stderr, "%s\n", tsr_last_error());
    abort();
}
