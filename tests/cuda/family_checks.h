/* What the programs in families/ share. */
#pragma once

#include "fixture.h"

enum { LIKE_AN_H100 = 0, ONE_MULTIPROCESSOR = 1 }; /* the stand-in's devices */

/* These check a case on exact data, in a workspace of exactly the queried size. */
void check_case(tsr_handle h, struct test_case c);
void check_batch(tsr_handle h, enum routine routine, enum type type, int64_t n, int64_t count);

struct sizes {
    enum routine routine;
    int64_t m, n, k;
};

/* Checks each shape in a type, with the halves of the matrix taking turns. */
void check_shapes(tsr_handle h, enum type type, const struct sizes *shapes, int count);

/* With a single block, a kernel steps through all of its items. */
tsr_handle new_handle_of_one_block(int device);

/* Every kernel of modules/NAME.cu must have been launched since stand_in_forget_calls(). */
void assert_module_has_run(const char *name, enum type type);
