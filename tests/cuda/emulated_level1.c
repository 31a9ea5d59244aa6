/* The cases of level1_conformance.c, spread over the stand-in driver's devices and orders. */
#include "driver/stand_in.h"
#include "harness/must.h"
#include "harness/random.h"
#include "level1_cases.h"

static tsr_handle handles[MOST_DEVICES];

static tsr_handle some_device(uint64_t seed) {
    stand_in_machine()->order = hash_pair(seed, 1) % ORDERS;
    return handles[hash_pair(seed, 2) % MOST_DEVICES];
}

int main(int argc, char **argv) {
    for (int device = 0; device < MOST_DEVICES; device++)
        if (tsr_create_cuda(&handles[device], device) != TSR_SUCCESS) give_up(tsr_last_error());
    const int verdict = run_level1(some_device, argc, argv);
    for (int device = 0; device < MOST_DEVICES; device++) tsr_destroy(handles[device]);
    if (stand_in_resources() == 0 && stand_in_context_depth() == 0) return verdict;
    fputs("FAILED: something was left on a device\n", stderr);
    return EXIT_FAILURE;
}
