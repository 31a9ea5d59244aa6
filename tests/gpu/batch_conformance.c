/* The tests of batches, on a GPU. */
#include "batched/family.h"
#include "real_gpu.h"

int main(int argc, char **argv) {
    const struct family family = batch_family();
    return run_on_gpu(&family, argc, argv);
}
