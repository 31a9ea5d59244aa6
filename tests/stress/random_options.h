/* The command line of the programs that make random calls. Each case follows from the seed and its
 * number alone. */
#pragma once

#include "harness/runner.h"

#include <inttypes.h>
#include <stdio.h>

static inline bool read_random_options(int argc, char **argv, int64_t *seed, int64_t *calls,
                                       int64_t *first_case) {
    for (int i = 1; i < argc; i++) {
        if (read_number(argv[i], "--seed=", seed) || read_number(argv[i], "--calls=", calls) ||
            read_number(argv[i], "--first-case=", first_case))
            continue;
        fprintf(stderr, "usage: %s [--seed=N] [--calls=N] [--first-case=N]\n", argv[0]);
        return false;
    }
    return true;
}

static inline void set_repeat_line(const char *program, int64_t seed, int64_t index,
                                   const char *comment) {
    snprintf(repeat_line, sizeof repeat_line,
             "  TESSERA_ISA=%s %s --seed=%" PRId64 " --first-case=%" PRId64 " --calls=1 # %s\n",
             tsr_isa(), program, seed, index, comment);
}
