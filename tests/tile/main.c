/* Holds the CPU's tiles to the model, on the kernels that TESSERA_ISA names. */
#include "family.h"

int main(int argc, char **argv) {
    const struct family family = tile_family();
    return run_on_cpu(&family, argc, argv);
}
