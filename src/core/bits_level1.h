/* What fixes the bits in level 1. */
#pragma once

#include "core/bits.h"
