/* The tests of batches, spread over the stand-in driver's orders of threads. A case's command picks
 * its order, so it repeats that too. The device's grids hold only three blocks. */
#include "batched/call.h"
#include "batched/runner.h"
#include "driver/stand_in.h"
#include "harness/random.h"

#include <stdio.h>
#include <stdlib.h>

enum { SMALL_GRIDS = 2 };

static void call_in_some_order(void (*call)(void)) {
    uint64_t hash = 0;
    for (const char *at = strstr(repeat_line, "--case"); at && *at; at++)
        hash = hash_pair(hash, *at);
    stand_in_machine()->order = hash % ORDERS;
    call();
}

int main(int argc, char **argv) {
    tsr_handle handle = NULL;
    if (tsr_create_cuda(&handle, SMALL_GRIDS) != TSR_SUCCESS) {
        fprintf(stderr, "FAILED: %s\n", tsr_last_error());
        return EXIT_FAILURE;
    }
    around_batch_call = call_in_some_order;
    const struct target target = device_target(handle);
    const int verdict = run_batched_tests(&target, argc, argv);
    tsr_destroy(handle);
    if (stand_in_resources() == 0 && stand_in_context_depth() == 0) return verdict;
    fputs("FAILED: something was left on the device\n", stderr);
    return EXIT_FAILURE;
}
