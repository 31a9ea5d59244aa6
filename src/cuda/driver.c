/* Loading NVIDIA's driver, and turning its results into statuses. */
#include "cuda/gpu.h"

#include <dlfcn.h>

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

bool tsri_check(visit *v, cu_result result, tsr_status usual, const char *doing) {
    if (v->status || result == CU_SUCCESS) return !v->status;
    const char *text = NULL;
    if (v->gpu->driver.cuGetErrorString(result, &text) || !text) text = "unknown error";
    FAIL(v, status_for(result, usual), "cannot %s: %s (CUDA error %d)", doing, text, result);
    return false;
}

static void *find_call(visit *v, void *library, const char *symbol) {
    void *address = v->status ? NULL : dlsym(library, symbol);
    if (!address) FAIL(v, TSR_DRIVER_TOO_OLD, "the driver has no %s", symbol);
    return address;
}

void tsri_open_driver(visit *v) {
    cuda_driver *driver = &v->gpu->driver;
    void *library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
    if (!library) FAIL(v, TSR_NO_DRIVER, "cannot load NVIDIA's driver: %s", dlerror());
#define FIND(symbol, ...) driver->symbol = find_call(v, library, #symbol);
    DRIVER_CALLS(FIND)
    if (v->status) return;
    int version = 0;
    int oldest = tsri_cuda_oldest_driver;
    tsri_check(v, driver->cuDriverGetVersion(&version), TSR_NO_DRIVER,
               "ask for the driver's version");
    if (version < oldest)
        FAIL(v, TSR_DRIVER_TOO_OLD, "the driver is for CUDA %d.%d, must be for %d.%d or later",
             version / 1000, version % 1000 / 10, oldest / 1000, oldest % 1000 / 10);
    if (!v->status) tsri_check(v, driver->cuInit(0), TSR_NO_DRIVER, "start the driver");
}
