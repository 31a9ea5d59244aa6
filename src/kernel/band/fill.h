/* The room for fill-in, which the caller of an LU need not have set. */
#pragma once

#include "kernel/band/terms.h"

void PER_ISA(clear_fill)(const band *a, range columns);
