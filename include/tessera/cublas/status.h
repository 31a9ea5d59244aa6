/* cuBLAS's statuses. Include tessera/cublas_compat.h, not this file. */
#ifndef TESSERA_CUBLAS_STATUS_H
#define TESSERA_CUBLAS_STATUS_H

#include "../../tessera.h"
#include "types.h"

static inline cublasStatus_t tsri_cublas_status(tsr_status status) {
    switch (status) {
    case TSR_SUCCESS: return CUBLAS_STATUS_SUCCESS;
    case TSR_INVALID_ARGUMENT: return CUBLAS_STATUS_INVALID_VALUE;
    case TSR_OUT_OF_MEMORY:
    case TSR_WORKSPACE_TOO_SMALL: return CUBLAS_STATUS_ALLOC_FAILED;
    case TSR_BUILT_WITHOUT_CUDA:
    case TSR_NO_DRIVER:
    case TSR_DRIVER_TOO_OLD:
    case TSR_NO_DEVICE: return CUBLAS_STATUS_NOT_INITIALIZED;
    case TSR_DEVICE_TOO_OLD: return CUBLAS_STATUS_ARCH_MISMATCH;
    case TSR_LAUNCH_FAILED:
    case TSR_DEVICE_ERROR: return CUBLAS_STATUS_EXECUTION_FAILED;
    case TSR_NOT_SUPPORTED: return CUBLAS_STATUS_NOT_SUPPORTED;
    }
    return CUBLAS_STATUS_INTERNAL_ERROR;
}

static inline const char *tsri_cublas_status_text(cublasStatus_t status, int is_name) {
#define TSRI_CASE(name, meaning)                                                                   \
    case name: return is_name ? #name : (meaning)
    switch (status) {
        TSRI_CASE(CUBLAS_STATUS_SUCCESS, "success");
        TSRI_CASE(CUBLAS_STATUS_NOT_INITIALIZED, "no handle, or no GPU to make one for");
        TSRI_CASE(CUBLAS_STATUS_ALLOC_FAILED, "out of memory or workspace");
        TSRI_CASE(CUBLAS_STATUS_INVALID_VALUE, "invalid argument");
        TSRI_CASE(CUBLAS_STATUS_ARCH_MISMATCH, "device too old");
        TSRI_CASE(CUBLAS_STATUS_MAPPING_ERROR, "a copy to or from the device failed");
        TSRI_CASE(CUBLAS_STATUS_EXECUTION_FAILED, "the driver or the GPU failed");
        TSRI_CASE(CUBLAS_STATUS_INTERNAL_ERROR, "internal error");
        TSRI_CASE(CUBLAS_STATUS_NOT_SUPPORTED, "not supported");
        TSRI_CASE(CUBLAS_STATUS_LICENSE_ERROR, "licence error");
    }
#undef TSRI_CASE
    return "unknown status";
}

static inline const char *cublasGetStatusName(cublasStatus_t status) {
    return tsri_cublas_status_text(status, 1);
}

static inline const char *cublasGetStatusString(cublasStatus_t status) {
    return tsri_cublas_status_text(status, 0);
}

#endif
