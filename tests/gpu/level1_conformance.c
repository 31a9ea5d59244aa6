/* Holds the CUDA back end's level 1 to the oracle, on the first GPU. */
#include "cuda/level1_cases.h"
#include "first_gpu.h"

static tsr_handle first;

static tsr_handle always_the_first(__attribute__((unused)) uint64_t seed) { return first; }

static int run_everything(const struct target *target, int argc, char **argv) {
    first = target->handle;
    return run_level1(always_the_first, argc, argv);
}

int main(int argc, char **argv) { return run_on_first_gpu(run_everything, argc, argv); }
