/* The families of shapes that the tests draw their cases from. */
#pragma once

#include "case.h"

struct selection {
    const char *suite; /* the start of their names; null for all */
    int64_t seed;
    int64_t percent;  /* of each suite's cases; over 100 draws more */
    int64_t max_work; /* cases with more multiply-adds are left out */
    bool cpu;         /* draw entrances, thread counts and modes, else a CUDA handle's settings */
};

typedef void case_visitor(const struct test_case *c, void *context);

/* The same selection gives the same cases on every machine. */
void for_each_case(const struct selection *selection, case_visitor *visit, void *context);

enum { ALL_FLAGS = 12 }; /* uplo by trans by diag; uplo by side fits three times */
/* Sets the flags that the routine takes to the combination with this number. */
void set_flags(struct test_case *c, int64_t combination);

/* Draws the strides and leading dimensions anew. */
void draw_strides(struct test_case *c, uint64_t *random);
