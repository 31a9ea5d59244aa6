/* The tests of level 1, on the stand-in driver. */
#include "level1/family.h"
#include "on_stand_in.h"

int main(int argc, char **argv) {
    const struct family family = vector_family();
    return run_on_stand_in(&family, argc, argv);
}
