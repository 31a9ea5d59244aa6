/* The tests of levels 2 and 3, on a GPU. */
#include "harness/family.h"
#include "real_gpu.h"

int main(int argc, char **argv) {
    const struct family family = matrix_family();
    return run_on_gpu(&family, argc, argv);
}
