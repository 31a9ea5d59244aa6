/* Holds the CUDA back end's BLAS to the oracle, on the first GPU. */
#include "first_gpu.h"

static int run_everything(const struct target *target, int argc, char **argv) {
    const struct selection everything = {.seed = 1, .percent = 100, .max_work = INT64_MAX};
    return run_cases(argc, argv, target, everything, trial_check);
}

int main(int argc, char **argv) { return run_on_first_gpu(run_everything, argc, argv); }
