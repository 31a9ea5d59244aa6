/* Holds the CPU back end to the oracle, on the kernels that TESSERA_ISA names. */
#include "harness/runner.h"

int main(int argc, char **argv) {
    const struct selection everything = {.seed = 1, .percent = 100, .max_work = INT64_MAX};
    return run_cases(argc, argv, &host_target, everything, trial_check);
}
