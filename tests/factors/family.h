/* The tests of the batched factorisations and solves. */
#pragma once

#include "case.h"
#include "harness/runner.h"

struct family factor_family(void);

/* A case with pivots where the routine has them, and infos. It drops the sizes that it lacks. */
struct factor_case plain_factor_case(enum factor_routine routine, enum type type, int64_t m,
                                     int64_t n, int64_t nrhs, int64_t count);
