/* The tests of tiles on one of the stand-in driver's devices. The order of threads follows from the
 * command that repeats a case.
 *
 *   emulated_tiles --device=N [OPTION]... */
#include "driver/stand_in.h"
#include "tile/runner.h"
#include "tile/trial.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void call_in_some_order(void (*call)(void)) {
    uint64_t hash = 0;
    for (const char *at = strstr(repeat_line, "--suite="); *at; at++) hash = hash_pair(hash, *at);
    stand_in_machine()->order = hash % ORDERS;
    call();
}

int main(int argc, char **argv) {
    int64_t device = 0;
    if (argc < 2 || !read_number(argv[1], "--device=", &device) || device >= MOST_DEVICES) {
        fprintf(stderr, "usage: %s --device=0|1|2 [OPTION]...\nSee docs/testing.md.\n", argv[0]);
        return EXIT_USAGE;
    }
    tsr_handle handle = NULL;
    if (tsr_create_cuda(&handle, (int)device) != TSR_SUCCESS) {
        fprintf(stderr, "FAILED: %s\n", tsr_last_error());
        return EXIT_FAILURE;
    }
    static char program[512];
    snprintf(program, sizeof program, "%s %s", argv[0], argv[1]);
    argv[1] = program;
    around_tile_call = call_in_some_order;
    const struct target target = device_target(handle);
    const int verdict = run_tile_tests(&target, argc - 1, argv + 1);
    tsr_destroy(handle);
    if (stand_in_resources() == 0 && stand_in_context_depth() == 0) return verdict;
    fputs("FAILED: something was left on the device\n", stderr);
    return EXIT_FAILURE;
}
