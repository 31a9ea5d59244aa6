/* The tests of batches, for any back end. */
#pragma once

#include "harness/runner.h"

/* Takes the harness's options and returns the exit status. The suites' names start with matvec,
 * product, solve or arguments. */
int run_batched_tests(const struct target *target, int argc, char **argv);
