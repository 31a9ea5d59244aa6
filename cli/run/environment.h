#pragma once

#include <stdint.h>

/* Sets the variables that put Tessera under the programs that this process starts, and that lead
 * them to the tally with this segment and stamp. */
void prepare_environment(int segment, uint64_t stamp);
