/* The tests of levels 2 and 3, on the stand-in driver. It is too slow for the largest cases. */
#include "harness/family.h"
#include "on_stand_in.h"

int main(int argc, char **argv) {
    struct family family = matrix_family();
    family.selection.percent = 15;
    family.selection.max_work = 5000000;
    return run_on_stand_in(&family, argc, argv);
}
