/* The tests of tiles, on the first GPU. */
#include "first_gpu.h"
#include "tile/runner.h"

int main(int argc, char **argv) { return run_on_first_gpu(run_tile_tests, argc, argv); }
