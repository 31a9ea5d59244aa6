/* Counts and reports the checks of a program that uses the CUDA runtime beside Tessera. */
#pragma once

#include <cuda_runtime_api.h>
#include <stdbool.h>
#include <tessera.h>

/* Counts one check. `problem` is null if it has passed. */
void record(const char *check, const char *problem);
/* Prints the counts, and returns the exit status. */
int conclude(void);

/* These are for the steps around a check. If one fails, it says why and ends the process. */
#define MUST_CUDA(call) require_cuda(call, #call)
#define MUST_TESSERA(call) require_tessera(call, #call)
void require_cuda(cudaError_t error, const char *call);
void require_tessera(tsr_status status, const char *call);
