/* Levels 2 and 3, as a family for the runner. */
#pragma once

#include "runner.h"
#include "suites.h"
#include "trial.h"

typedef struct verdict case_judge(const struct run *run, const struct test_case *c);

/* Takes every case, and holds it to the oracle. */
struct family matrix_family(void);
/* The same cases before another judge. A process has one judge at a time. */
struct family matrix_family_judged_by(case_judge *judge);
