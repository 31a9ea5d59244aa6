/* What the conformance programs for a real GPU share. */
#pragma once

#include "harness/runner.h"

/* Returns the exit status of `tests` on the first GPU. If the first argument is --pooled, they get
 * the others, and their device memory comes from pool.h. */
int run_on_first_gpu(int (*tests)(const struct target *target, int argc, char **argv), int argc,
                     char **argv);
