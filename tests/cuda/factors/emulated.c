/* The tests of the batched factorisations, on the stand-in driver's three devices. */
#include "cuda/on_stand_in.h"
#include "factors/family.h"

int main(int argc, char **argv) {
    const struct family family = factor_family();
    return run_on_stand_in(&family, argc, argv);
}
