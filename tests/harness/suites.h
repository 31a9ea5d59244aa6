/* The families of shapes that the tests draw their cases from. */
#pragma once

#include "draw.h"

struct selection {
    const char *suite; /* the start of their names; null for all */
    int64_t seed;
    int64_t percent;  /* of each suite's cases; over 100 draws more */
    int64_t max_work; /* cases with more multiply-adds are left out */
    bool cpu;         /* all routines, entrances, thread counts and modes, else what a GPU has */
};

typedef void case_visitor(const struct test_case *c, void *context);

/* The same selection gives the same cases on every machine. */
void for_each_case(const struct selection *selection, case_visitor *visit, void *context);
