/* What became of one case. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { PROBLEM_SIZE = 400 };

struct verdict {
    uint64_t digest;            /* of the result's bits, all NaNs counting as one */
    char problem[PROBLEM_SIZE]; /* empty if there was none */
};

static inline bool passed(const struct verdict *verdict) { return verdict->problem[0] == '\0'; }
