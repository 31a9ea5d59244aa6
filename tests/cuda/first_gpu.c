#include "first_gpu.h"

#include <stdio.h>
#include <stdlib.h>

static bool means_no_gpu(tsr_status status) {
    return status == TSR_BUILT_WITHOUT_CUDA || status == TSR_NO_DRIVER ||
           status == TSR_DRIVER_TOO_OLD || status == TSR_NO_DEVICE || status == TSR_DEVICE_TOO_OLD;
}

int run_on_first_gpu(int (*tests)(const struct target *target, int argc, char **argv), int argc,
                     char **argv) {
    tsr_handle handle = NULL;
    const tsr_status status = tsr_create_cuda(&handle, 0);
    if (status != TSR_SUCCESS) {
        fprintf(stderr, "%s: %s\n", means_no_gpu(status) ? "skipped" : "FAILED", tsr_last_error());
        return means_no_gpu(status) ? EXIT_SKIPPED : EXIT_FAILURE;
    }
    /* A driver maps and unmaps a whole block for a lone small allocation, which is slow. */
    void *keeps_a_block = NULL;
    tsr_malloc(handle, &keeps_a_block, 1);

    const struct target target = device_target(handle);
    const int verdict = tests(&target, argc, argv);
    if (tsr_free(handle, keeps_a_block) == TSR_SUCCESS && tsr_destroy(handle) == TSR_SUCCESS)
        return verdict;
    fprintf(stderr, "FAILED: %s\n", tsr_last_error());
    return EXIT_FAILURE;
}
