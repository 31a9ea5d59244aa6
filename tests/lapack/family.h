/* The tests of LAPACK's single calls, as a family for harness/runner.h. */
#pragma once

#include "case.h"
#include "harness/runner.h"

struct family lapack_family(void);

/* The same cases, with the columns of each matrix spread over more than 2^32 elements. */
struct family far_lapack_family(void);

/* For a family with other suites: whether the command line's fields select this case. */
bool matches_fields(const struct run *run, const struct lapack_case *c);
const char *check_lapack_fields(const struct options *options);
void describe_lapack_case(const struct lapack_case *c, char text[CASE_TEXT_SIZE]);
