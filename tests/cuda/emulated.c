/* The cases of conformance.c, spread over the stand-in driver's devices and orders of threads. Both
 * follow from a case's seed, so the command that repeats a case repeats them too. */
#include "driver/stand_in.h"
#include "harness/random.h"
#include "harness/runner.h"

#include <stdio.h>
#include <stdlib.h>

static struct target targets[MOST_DEVICES];

/* The order moves on with each placement, so the bits must not depend on it either. */
static struct verdict check_on_some_device(const struct target *first, const struct test_case *c) {
    (void)first;
    stand_in_machine()->order = hash_pair(c->seed, 1) % ORDERS;
    return trial_check(&targets[hash_pair(c->seed, 2) % MOST_DEVICES], c);
}

int main(int argc, char **argv) {
    for (int device = 0; device < MOST_DEVICES; device++) {
        tsr_handle handle = NULL;
        if (tsr_create_cuda(&handle, device) != TSR_SUCCESS) {
            fprintf(stderr, "FAILED: %s\n", tsr_last_error());
            return EXIT_FAILURE;
        }
        targets[device] = device_target(handle);
    }
    const struct selection sample = {.seed = 1, .percent = 15, .max_work = 5000000};
    const int verdict = run_cases(argc, argv, targets, sample, check_on_some_device);
    for (int device = 0; device < MOST_DEVICES; device++) tsr_destroy(targets[device].handle);
    if (stand_in_resources() == 0 && stand_in_context_depth() == 0) return verdict;
    fputs("FAILED: something was left on a device\n", stderr);
    return EXIT_FAILURE;
}
