/* Holds the CPU's levels 2 and 3 to the oracle, on the kernels that TESSERA_ISA names. */
#include "harness/family.h"

int main(int argc, char **argv) {
    const struct family family = matrix_family();
    return run_on_cpu(&family, argc, argv);
}
