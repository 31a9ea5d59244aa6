/* Gathers the cases that the command line asks for: a suite, a file, a sweep, or one case. */
#ifndef CLI_CASE_LIST_H
#define CLI_CASE_LIST_H

#include "options.h"
#include "problem.h"

struct case_list {
    struct problem *problems; /* to be freed */
    size_t count;
};

/* Fails at the first bad case, and when there is none at all. */
struct case_list load_cases(const struct options *options);

#endif
