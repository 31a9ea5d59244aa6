#include "cuda/driver.h"

#include "cuda/images.h"
#include "runtime/status.h"

#include <dlfcn.h>
#include <string.h>

#define SYMBOL(name)                                                                               \
    { #name, offsetof(cuda_driver, name) }

static const struct {
    const char *name;
    size_t offset;
} symbols[] = {
    SYMBOL(cuDriverGetVersion),
    SYMBOL(cuGetErrorString),
    SYMBOL(cuInit),
    SYMBOL(cuDeviceGetCount),
    SYMBOL(cuDeviceGet),
    SYMBOL(cuDeviceGetAttribute),
    SYMBOL(cuDevicePrimaryCtxRetain),
    SYMBOL(cuDevicePrimaryCtxRelease_v2),
    SYMBOL(cuCtxPushCurrent_v2),
    SYMBOL(cuCtxPopCurrent_v2),
    SYMBOL(cuCtxSynchronize),
    SYMBOL(cuModuleLoadData),
    SYMBOL(cuModuleUnload),
    SYMBOL(cuModuleGetFunction),
    SYMBOL(cuLaunchKernel),
    SYMBOL(cuMemAlloc_v2),
    SYMBOL(cuMemFree_v2),
    SYMBOL(cuMemcpyHtoDAsync_v2),
    SYMBOL(cuMemcpyDtoHAsync_v2),
    SYMBOL(cuStreamSynchronize),
    SYMBOL(cuStreamWaitEvent),
    SYMBOL(cuStreamGetCaptureInfo_v2),
    SYMBOL(cuEventCreate),
    SYMBOL(cuEventRecord),
    SYMBOL(cuEventDestroy_v2),
};

_Static_assert(sizeof symbols / sizeof *symbols == sizeof(cuda_driver) / sizeof(void *),
               "every call has its symbol");

static tsr_status status_for(cu_result result, tsr_status usual) {
    switch (result) {
    case CU_OUT_OF_MEMORY: return TSR_OUT_OF_MEMORY;
    case CU_STUB_LIBRARY: return TSR_NO_DRIVER;
    case CU_NEEDS_NEWER_DRIVER:
    case CU_UNSUPPORTED_PTX_VERSION: return TSR_DRIVER_TOO_OLD;
    case CU_NO_DEVICE: return TSR_NO_DEVICE;
    default: return usual;
    }
}

tsr_status tsri_driver_status(const cuda_driver *driver, cu_result result, tsr_status usual,
                              const char *routine, const char *doing) {
    if (result == CU_SUCCESS) return TSR_SUCCESS;
    const char *text = NULL;
    if (driver->cuGetErrorString(result, &text) != CU_SUCCESS || !text) text = "unknown error";
    return tsri_fail(status_for(result, usual), routine, "cannot %s: %s (CUDA error %d)", doing,
                     text, result);
}

static tsr_status check_version(const cuda_driver *driver, const char *routine) {
    int version = 0;
    tsr_status status = tsri_driver_status(driver, driver->cuDriverGetVersion(&version),
                                           TSR_NO_DRIVER, routine, "ask for the driver's version");
    if (status || version >= tsri_cuda_oldest_driver) return status;
    return tsri_fail(TSR_DRIVER_TOO_OLD, routine,
                     "the driver is for CUDA %d.%d, must be for %d.%d or later", version / 1000,
                     version % 1000 / 10, tsri_cuda_oldest_driver / 1000,
                     tsri_cuda_oldest_driver % 1000 / 10);
}

tsr_status tsri_open_driver(cuda_driver *driver, const char *routine) {
    void *library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return tsri_fail(TSR_NO_DRIVER, routine, "cannot load NVIDIA's driver: %s", dlerror());
    for (size_t i = 0; i < sizeof symbols / sizeof *symbols; i++) {
        void *address = dlsym(library, symbols[i].name);
        if (!address)
            return tsri_fail(TSR_DRIVER_TOO_OLD, routine, "the driver has no %s", symbols[i].name);
        memcpy((char *)driver + symbols[i].offset, &address, sizeof address);
    }
    tsr_status status = check_version(driver, routine);
    if (status) return status;
    return tsri_driver_status(driver, driver->cuInit(0), TSR_NO_DRIVER, routine,
                              "start the driver");
}
