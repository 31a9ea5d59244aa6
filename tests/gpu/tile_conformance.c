/* The tests of tiles and of mixed precision, on a GPU. */
#include "real_gpu.h"
#include "tile/family.h"

int main(int argc, char **argv) {
    const struct family family = tile_family();
    return run_on_gpu(&family, argc, argv);
}
