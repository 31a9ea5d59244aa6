/* The tests of the extensions, on the CPU. */
#include "runner.h"

int main(int argc, char **argv) { return run_extension_tests(&host_target, argc, argv); }
