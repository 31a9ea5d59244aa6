#include "real_gpu.h"

#include "harness/target.h"
#include "open_gpu.h"
#include "pool.h"

#include <stdio.h>
#include <stdlib.h>

int run_on_gpu(const struct family *family, int argc, char **argv) {
    struct options options;
    if (!read_options(&options, family, argc, argv)) return EXIT_USAGE;
    tsr_handle handle = open_gpu(options.device == NOT_GIVEN ? 0 : (int)options.device);
    /* A driver maps and unmaps a whole block for a lone small allocation, which is slow. */
    void *keeps_a_block = NULL;
    tsr_malloc(handle, &keeps_a_block, 1);

    if (options.is_pooled) open_pool();
    const struct target target = device_target(handle);
    const int status = run_family(family, &options, &target, NULL);
    if (close_pool(handle) == TSR_SUCCESS && tsr_free(handle, keeps_a_block) == TSR_SUCCESS &&
        tsr_destroy(handle) == TSR_SUCCESS)
        return status;
    fprintf(stderr, "FAILED: %s\n", tsr_last_error());
    return EXIT_FAILURE;
}
