/* The tests of batches, on the first GPU. */
#include "batched/runner.h"
#include "first_gpu.h"

int main(int argc, char **argv) { return run_on_first_gpu(run_batched_tests, argc, argv); }
