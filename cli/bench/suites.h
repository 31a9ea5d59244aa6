/* The built-in case lists. */
#ifndef CLI_SUITES_H
#define CLI_SUITES_H

#include <stddef.h>

struct suite {
    const char *name, *purpose, *cases;
};

extern const struct suite suites[];
extern const size_t suite_count;

/* Ignores letter case. Returns null for an unknown name. */
const struct suite *find_suite(const char *name);

#endif
