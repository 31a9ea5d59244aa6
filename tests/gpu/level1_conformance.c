/* The tests of level 1, on a GPU. */
#include "level1/family.h"
#include "real_gpu.h"

int main(int argc, char **argv) {
    const struct family family = vector_family();
    return run_on_gpu(&family, argc, argv);
}
