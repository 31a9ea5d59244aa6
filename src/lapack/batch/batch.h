/* Batches of factorisations and solves on the CPU.
 *
 *     batch.c       shares the members out, and sends small ones to the lanes
 *     member.c      one member, by the single call
 *     unpivoted.c   getrf without pivots, which has no single call */
#pragma once

#include "kernel/lanes/kernels.h"

KERNEL_FAMILY(lanes_kernels)

/* A problem whose pointers are one member's. This does not store its info, but returns it. */
failed_step factor_member(execution *e, const factor_problem *p) PER_TYPE(factor_member);

/* A = L U. A pivot of 0 leaves its column undivided, and the first such step is returned. */
failed_step factor_unpivoted(execution *e, dense a) PER_TYPE(factor_unpivoted);
