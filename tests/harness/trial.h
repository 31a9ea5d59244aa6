/* Runs one case on a target and judges what happened. */
#pragma once

#include "oracle.h"
#include "target.h"

/* One call. It must succeed, write only its output, raise no flag on clean input and keep the
 * caller's modes. The result is hashed but not compared with the oracle. */
struct verdict trial_digest(const struct target *target, const struct test_case *c,
                            enum placement placement);

/* The same, and the result must satisfy the oracle. A case that is small or has several threads is
 * run again in another placement, on one thread, and must give the same bits. So must the CPU,
 * where a device promises that. */
struct verdict trial_check(const struct target *target, const struct test_case *c);
