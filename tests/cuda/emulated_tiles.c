/* The tests of tiles and of mixed precision, on the stand-in driver. */
#include "on_stand_in.h"
#include "tile/family.h"

int main(int argc, char **argv) {
    const struct family family = tile_family();
    return run_on_stand_in(&family, argc, argv);
}
