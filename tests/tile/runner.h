/* The tests of tiles, on any back end. sources.cmake lists their files. */
#pragma once

#include "harness/runner.h"

/* Runs the cases that the arguments choose, and returns the exit status. A failure or a crash
 * prints a command that repeats its case. Of the target's functions, `run` is not used. */
int run_tile_tests(const struct target *target, int argc, char **argv);
