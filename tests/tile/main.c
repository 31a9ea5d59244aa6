/* Holds the CPU's tiles to the model, on the kernels that TESSERA_ISA names. */
#include "runner.h"

int main(int argc, char **argv) { return run_tile_tests(&host_target, argc, argv); }
