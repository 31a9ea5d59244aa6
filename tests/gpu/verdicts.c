#include "verdicts.h"

#include <stdio.h>
#include <stdlib.h>

static long passes, failures;

void record(const char *check, const char *problem) {
    if (problem) {
        printf("FAILED: %s: %s\n", check, problem);
        failures++;
    } else {
        passes++;
    }
}

int conclude(void) {
    printf("%ld passed, %ld failed\n", passes, failures);
    return passes > 0 && failures == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

void require_cuda(cudaError_t error, const char *call) {
    if (error == cudaSuccess) return;
    printf("FAILED: %s: %s (CUDA error %d)\n", call, cudaGetErrorString(error), (int)error);
    exit(EXIT_FAILURE);
}

void require_tessera(tsr_status status, const char *call) {
    if (status == TSR_SUCCESS) return;
    printf("FAILED: %s: %s\n", call, tsr_last_error());
    exit(EXIT_FAILURE);
}
