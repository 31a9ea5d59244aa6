/* What fixes the bits in level 2. */
#pragma once

#include "core/bits.h"
