/* The tests of geam, dgmm, tpttr and trttp, on the first GPU. */
#include "extensions/runner.h"
#include "first_gpu.h"

int main(int argc, char **argv) { return run_on_first_gpu(run_extension_tests, argc, argv); }
