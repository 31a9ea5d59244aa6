/* The suites of drawn cases. */
#pragma once

#include "case.h"

/* Suites are numbered from 0. The name is null past the last. */
const char *lapack_suite_name(int64_t suite);
int64_t lapack_suite_cases(int64_t suite);

/* Routines and types take turns, so that even a few cases meet them all. */
struct lapack_case draw_lapack_case(int64_t suite, int64_t seed, int64_t index);

/* The same problem in other settings, which depend on the case alone. */
struct lapack_case in_other_settings(const struct lapack_case *c);

/* A small case of the routine with the least strides, or one with its sizes and flags turned. */
struct lapack_case plain_lapack_case(int64_t routine, int64_t type, bool is_turned);
