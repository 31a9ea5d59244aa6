/* Level 1 on CUDA handles: the cases of tests/level1, and rotg and rotmg against the CPU's. */
#pragma once

#include <tessera.h>

/* Gives the handle for a case, and may set its device up. */
typedef tsr_handle handle_chooser(uint64_t seed);

/* Takes the arguments of level1_conformance, and returns the exit status. */
int run_level1(handle_chooser *choose, int argc, char **argv);
