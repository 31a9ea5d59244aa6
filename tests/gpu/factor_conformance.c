/* The tests of the batched factorisations, on a GPU. */
#include "factors/family.h"
#include "real_gpu.h"

int main(int argc, char **argv) {
    const struct family family = factor_family();
    return run_on_gpu(&family, argc, argv);
}
