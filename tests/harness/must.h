/* Memory for the tests themselves, which cannot go on without it. */
#pragma once

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

static inline _Noreturn void give_up(const char *what) {
    perror(what);
    abort();
}

static inline void *must_allocate(int64_t count, size_t size) {
    void *memory = calloc(count > 0 ? count : 1, size);
    if (!memory) give_up("calloc");
    return memory;
}
