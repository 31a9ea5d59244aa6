/* The tests of tiles and of mixed precision, as a family for the runner. */
#pragma once

#include "harness/runner.h"

/* Of a target's functions, it does not use `run`. */
struct family tile_family(void);
