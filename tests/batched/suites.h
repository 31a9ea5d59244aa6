/* The families of batches that the tests draw their cases from. */
#pragma once

#include "harness/suites.h"
#include "trial.h"

typedef void batch_visitor(const struct batch_case *b, void *context);
void for_each_batch(const struct selection *selection, batch_visitor *visit, void *context);

/* Each refusal, with its message and nothing written. Adds to the counts. */
void check_batch_arguments(const struct target *target, long *passes, long *failures);
