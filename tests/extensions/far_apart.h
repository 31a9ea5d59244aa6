/* Columns so far apart that offsets pass 2^32 elements. */
#pragma once

#include "call.h"

enum { FAR_ORDER = 19, FAR_LD = (1 << 28) + 3 };
#define FAR_BYTES ((size_t)FAR_ORDER * FAR_LD * sizeof(float))

/* Runs each routine within FAR_BYTES of memory that the host too can use, and touches few pages. */
bool far_columns_are_right(tsr_handle h, float *memory);
