/* Which of a family's cases to take. The same selection gives the same cases on every machine, and
 * a smaller percentage or limit gives some of those of a larger one. */
#pragma once

#include "random.h"

#include <stdbool.h>
#include <string.h>

struct selection {
    const char *suite; /* the start of their names; null for all */
    int64_t seed;
    int64_t percent;  /* of each suite's cases; over 100 draws more */
    int64_t max_work; /* cases with more multiply-adds are left out */
    bool cpu;         /* all routines, entrances, thread counts and modes, else what a GPU has */
};

#define EVERY_CASE ((struct selection){.seed = 1, .percent = 100, .max_work = INT64_MAX})

static inline bool starts_with(const char *name, const char *prefix) {
    return strncmp(name, prefix, strlen(prefix)) == 0;
}

static inline bool selects_suite(const struct selection *selection, const char *name) {
    return !selection->suite || starts_with(name, selection->suite);
}

/* A suite whose cases are all drawn alike is sampled by taking the first so many. */
static inline int64_t sample_size(const struct selection *selection, int64_t cases) {
    return (cases * selection->percent + 99) / 100;
}

/* One that goes through a list of shapes makes so many rounds of it, */
static inline int64_t sample_rounds(const struct selection *selection) {
    return sample_size(selection, 1);
}

/* and keeps each case by chance. The random state moves on alike for every percentage. */
static inline bool is_in_sample(const struct selection *selection, uint64_t *random) {
    return random_between(random, 0, 100 * sample_rounds(selection) - 1) < selection->percent;
}
