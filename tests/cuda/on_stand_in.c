#include "on_stand_in.h"

#include "driver/stand_in.h"
#include "harness/must.h"
#include "harness/target.h"

static struct options options;
static struct target targets[MOST_DEVICES];

/* The driver's order moves on with each placement, so the bits must not depend on it either. */
static const struct target *choose_target(uint64_t hash_of_case) {
    stand_in_machine()->order = hash_pair(hash_of_case, 1) % ORDERS;
    if (options.device != NOT_GIVEN) return &targets[options.device];
    return &targets[hash_pair(hash_of_case, 2) % MOST_DEVICES];
}

int run_on_stand_in(const struct family *family, int argc, char **argv) {
    if (!read_options(&options, family, argc, argv)) return EXIT_USAGE;
    if (options.device >= MOST_DEVICES || options.is_pooled) {
        refuse_options(&options, "the stand-in has %d devices, and no pool", MOST_DEVICES);
        return EXIT_USAGE;
    }
    for (int device = 0; device < MOST_DEVICES; device++) {
        tsr_handle handle = NULL;
        must_succeed(tsr_create_cuda(&handle, device));
        targets[device] = device_target(handle);
    }
    const int status = run_family(family, &options, targets, choose_target);
    for (int device = 0; device < MOST_DEVICES; device++) tsr_destroy(targets[device].handle);
    if (stand_in_resources() == 0 && stand_in_context_depth() == 0) return status;
    fputs("FAILED: something was left on a device\n", stderr);
    return EXIT_FAILURE;
}
