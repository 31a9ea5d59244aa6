/* The public header, with its functions marked for export; all else is built hidden. */
#pragma once

#pragma GCC visibility push(default)
#include "tessera.h"
#pragma GCC visibility pop

#define EXPORTED __attribute__((visibility("default")))
