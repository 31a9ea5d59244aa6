/* What the conformance programs for the stand-in driver share. */
#pragma once

#include "harness/runner.h"

/* Returns the exit status of the family's tests, which must also leave nothing on any device. The
 * cases are spread over the orders of threads, and over the devices unless --device names one. The
 * command that repeats a case repeats both. */
int run_on_stand_in(const struct family *family, int argc, char **argv);
