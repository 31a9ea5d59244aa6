/* What the tests of conduct on the stand-in driver share. */
#pragma once

#include "behaviour/process.h"
#include "driver/stand_in.h"
#include "harness/random.h"
#include "harness/trial.h"

/* Each test starts on the usual machine, and must leave nothing on it and no context current. */
#define CUDA_TEST(name) cmocka_unit_test_setup_teardown(name, begin_cuda_test, end_cuda_test)
int begin_cuda_test(void **state);
int end_cuda_test(void **state);

#define assert_ok(call) assert_status(call, TSR_SUCCESS, NULL)
/* A message that ends in "..." gives only the start. */
#define assert_status(call, status, message) check_status(call, status, message, __FILE__, __LINE__)
void check_status(tsr_status got, tsr_status wanted, const char *message, const char *file,
                  int line);

/* After a call under stand_in_fail with CUDA_ERROR_UNKNOWN: checks its status and message. Returns
 * the driver call that failed, or null once every one has had its turn. */
const char *check_outcome(tsr_status status, const char *routine);
/* Such a failure comes too late to keep the output from being written. */
bool follows_last_launch(const char *victim);
void assert_nothing_waited_or_copied(void);
/* Every kernel of a module, such as "cells_s" or "tile_moves", since stand_in_forget_calls(). */
void assert_kernels_have_run(const char *module);

/* Must come before the first call of the library. */
void allow_wgmma(void);

tsr_handle new_handle(int device);
void *new_memory(tsr_handle h, size_t bytes);

/* One case, with every operand on the device and NaN in those that it must not read. */
struct product {
    struct test_case c;
    struct call call;
    struct scalars scalars;
    struct image output;
    void *memory[ROLES], *device_scalars;
};

/* Also sets the handle's pointer mode to the case's. */
void product_init(struct product *p, tsr_handle h, struct test_case c);
void product_free(struct product *p);
/* These wait for the handle's stream. */
void assert_right(const struct product *p);
void assert_unwritten(const struct product *p);

/* Visits, in one type or another, a small case of each way in which a call can use the driver. */
void for_each_sample(void (*visit)(struct test_case c));
/* One of them, which needs a workspace. */
struct test_case workspace_case(void);
