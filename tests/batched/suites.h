/* The lists of batches that the tests draw their cases from. */
#pragma once

#include "harness/runner.h"
#include "harness/suites.h"
#include "trial.h"

/* Null past the last. */
const char *batch_suite_name(int64_t suite);

typedef void batch_visitor(const struct batch_case *b, void *context);
void for_each_batch_of_suite(const struct selection *selection, int64_t suite, batch_visitor *visit,
                             void *context);

/* Each register block of the CPU's kernel for small products, with each kind of beta. These are
 * never sampled. */
void for_each_register_block(const struct selection *selection, batch_visitor *visit,
                             void *context);

/* Each refusal, with its message and nothing written. */
void check_batch_arguments(struct run *run);
