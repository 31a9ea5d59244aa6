/* Holds the CPU's level 1 to the oracle, on the kernels that TESSERA_ISA names. */
#include "family.h"

int main(int argc, char **argv) {
    const struct family family = vector_family();
    return run_on_cpu(&family, argc, argv);
}
