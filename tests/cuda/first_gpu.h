/* What the programs for a real GPU share. */
#pragma once

#include "harness/runner.h"

/* Returns the exit status of `tests` on the first GPU, or says why there is none. */
int run_on_first_gpu(int (*tests)(const struct target *target, int argc, char **argv), int argc,
                     char **argv);
