/* The tests of geam, dgmm, tpttr and trttp on any target. */
#pragma once

#include "harness/target.h"

/* Returns the exit status. See docs/testing.md for the options. */
int run_extension_tests(const struct target *target, int argc, char **argv);

/* Each bad argument must be refused with its message. Adds to the counts. */
void check_extension_arguments(const struct target *target, long *passes, long *failures);
