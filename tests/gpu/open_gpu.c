#include "open_gpu.h"

#include "harness/options.h"

#include <stdio.h>
#include <stdlib.h>

static bool means_no_gpu(tsr_status status) {
    return status == TSR_BUILT_WITHOUT_CUDA || status == TSR_NO_DRIVER ||
           status == TSR_DRIVER_TOO_OLD || status == TSR_NO_DEVICE || status == TSR_DEVICE_TOO_OLD;
}

tsr_handle open_gpu(int device) {
    /* What has been printed must be in the log even if a time limit ends the process. */
    setvbuf(stdout, NULL, _IOLBF, 0);
    tsr_handle handle = NULL;
    const tsr_status status = tsr_create_cuda(&handle, device);
    if (status == TSR_SUCCESS) return handle;
    fprintf(stderr, "%s: %s\n", means_no_gpu(status) ? "skipped" : "FAILED", tsr_last_error());
    exit(means_no_gpu(status) ? EXIT_SKIPPED : EXIT_FAILURE);
}
