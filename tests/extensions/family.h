/* The tests of geam, dgmm, tpttr and trttp, as a family for the runner. */
#pragma once

#include "harness/runner.h"

struct family extension_family(void);

/* Its suite "arguments": each bad argument must be refused with its message. */
void check_extension_arguments(struct run *run);
