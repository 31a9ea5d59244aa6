/* The calling thread's rounding and flush-to-zero modes. */
#pragma once

#include "case.h"

void float_mode_set(enum mode mode);
/* The control register, without the exception flags. */
uint64_t float_controls(void);
