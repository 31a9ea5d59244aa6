/* The tests of batches, on the stand-in driver. */
#include "batched/family.h"
#include "on_stand_in.h"

int main(int argc, char **argv) {
    const struct family family = batch_family();
    return run_on_stand_in(&family, argc, argv);
}
