/* The tests of the batched factorisations, on the kernels that TESSERA_ISA names. */
#include "family.h"

int main(int argc, char **argv) {
    const struct family family = factor_family();
    return run_on_cpu(&family, argc, argv);
}
