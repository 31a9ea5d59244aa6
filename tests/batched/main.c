/* Holds the CPU's batches to the single calls, on the kernels that TESSERA_ISA names. */
#include "runner.h"

int main(int argc, char **argv) { return run_batched_tests(&host_target, argc, argv); }
