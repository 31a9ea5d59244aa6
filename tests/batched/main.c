/* Holds the CPU's batches to the single calls, on the kernels that TESSERA_ISA names. */
#include "family.h"

int main(int argc, char **argv) {
    const struct family family = batch_family();
    return run_on_cpu(&family, argc, argv);
}
