/* What the families of LAPACK share. Each has a folder here, whose header is its contract and whose
 * bits.h holds all that fixes the order of its sums. They work on the CPU, over its operations, and
 * their inner loops are in kernel/. Arguments arrive checked, and any size may be 0. */
#pragma once

#include "core/dense.h"
#include "cpu/cpu.h"
#include "lapack/indices.h"

/* Up to this many rows and columns, a batch has one member in each lane of a vector. A member has
 * the bits of the single call, so up to here every sum is taken in an order that one lane can
 * follow at full speed. Each family's bits.h spells that order out. */
enum { LANE_ORDER = 16 };

/* A routine that can fail returns its info: 0, or the step that failed, counting from 1. */
typedef int64_t failed_step;
