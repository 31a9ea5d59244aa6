/* Draws all of a case but its sizes. */
#pragma once

#include "case.h"

enum {
    ALL_FLAGS = 12, /* uplo by trans by diag; uplo by side fits three times */
    FLAG_CYCLE = 72 /* every routine's number of combinations divides this */
};
/* Sets the flags that the routine takes to the combination with this number. */
void set_flags(struct test_case *c, int64_t combination);

/* These need the sizes. */
void draw_strides(struct test_case *c, uint64_t *random);
void draw_numbers(struct test_case *c, uint64_t *random);
void draw_cpu_settings(struct test_case *c, uint64_t *random);
void draw_device_settings(struct test_case *c, uint64_t *random);

/* One of the entrances up to the given one that the routine has, and its width of integers. */
void draw_entrance(struct test_case *c, enum entrance last, uint64_t *random);
/* Now and then, leading dimensions that put all columns into the same cache sets. */
void draw_aliasing(struct test_case *c, uint64_t *random);
/* Once the entrance is drawn, may turn a flag of N into R, where the call allows that. */
void draw_conjugates(struct test_case *c, uint64_t *random);
