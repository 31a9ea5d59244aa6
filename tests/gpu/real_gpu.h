/* What the conformance programs for a real GPU share. */
#pragma once

#include "harness/runner.h"

/* Returns the exit status of the family's tests on device 0, or on the one that --device names.
 * With --pooled, their device memory comes from pool.h. */
int run_on_gpu(const struct family *family, int argc, char **argv);
