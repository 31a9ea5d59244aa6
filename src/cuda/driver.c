/* Loading NVIDIA's driver, and turning its results into statuses. */
#include "cuda/visit.h"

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
    if (v->status) return false;
    if (result == CU_SUCCESS) return true;
    const char *text = NULL;
    if (v->gpu->driver.cuGetErrorString(result, &text) != CU_SUCCESS || !text)
        text = "unknown error";
    FAIL(v, status_for(result, usual), "cannot %s: %s (CUDA error %d)", doing, text, result);
    return false;
}

static void *find_call(visit *v, void *library, const char *symbol) {
    if (v->status) return NULL;
    void *address = dlsym(library, symbol);
    if (!address) FAIL(v, TSR_DRIVER_TOO_OLD, "the driver has no %s", symbol);
    return address;
}

/* The driver gives CUDA 12.4 as 12040. */
static int major_of(int version) { return version / 1000; }
static int minor_of(int version) { return version % 1000 / 10; }

static void check_version(visit *v) {
    int version = 0;
    int oldest = tsri_cuda_oldest_driver;
    cu_result result = v->gpu->driver.cuDriverGetVersion(&version);
    tsri_check(v, result, TSR_NO_DRIVER, "ask for the driver's version");
    v->gpu->driver_version = version;
    if (version < oldest)
        FAIL(v, TSR_DRIVER_TOO_OLD, "the driver is for CUDA %d.%d, must be for %d.%d or later",
             major_of(version), minor_of(version), major_of(oldest), minor_of(oldest));
}

void tsri_open_driver(visit *v) {
    cuda_driver *driver = &v->gpu->driver;
    void *library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
    if (!library) FAIL(v, TSR_NO_DRIVER, "cannot load NVIDIA's driver: %s", dlerror());
#define FIND(symbol, ...) driver->symbol = find_call(v, library, #symbol);
    DRIVER_CALLS(FIND)
    if (v->status) return;
    check_version(v);
    if (!v->status) tsri_check(v, driver->cuInit(0), TSR_NO_DRIVER, "start the driver");
}
