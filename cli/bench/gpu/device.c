#include "device.h"

#include "bench/worker/worker.h"
#include "driver_abi.h"

#include <dlfcn.h>

/* Settings that would trade cuBLAS's precision for speed, or slow down every call. */
static const char *const distortions[] = {
    "NVIDIA_TF32_OVERRIDE",
    "CUBLAS_EMULATE_SINGLE_PRECISION",
    "CUBLAS_EMULATE_DOUBLE_PRECISION",
    "CUBLAS_LOGINFO_DBG",
    "CUDA_LAUNCH_BLOCKING",
};

struct device device;
static struct driver driver;
static void *start_event, *stop_event;

void require_success(tsr_status status) {
    if (status != TSR_SUCCESS) give_up(OUTCOME_FAILED, "%s", tsr_last_error());
}

static void require_no_error(const char *call, int error) {
    if (error == 0) return;
    const char *text = NULL;
    driver.cuGetErrorString(error, &text);
    give_up(OUTCOME_FAILED, "%s: %s (CUDA error %d)", call, text ? text : "unknown error", error);
}

static void *find_symbol(void *library, const char *name) {
    void *address = dlsym(library, name);
    if (!address) give_up(OUTCOME_FAILED, "the driver has no %s", name);
    return address;
}

#define FIND(name) driver.name = (__typeof__(driver.name))find_symbol(library, #name)
#define CALL(name, ...) require_no_error(#name, driver.name(__VA_ARGS__))

static void load_driver(void) {
    void *library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
    if (!library) give_up(OUTCOME_FAILED, "%s", dlerror());
    FIND(cuGetErrorString);
    FIND(cuDeviceGet);
    FIND(cuDeviceGetName);
    FIND(cuDeviceGetAttribute);
    FIND(cuDeviceTotalMem_v2);
    FIND(cuDevicePrimaryCtxRetain);
    FIND(cuCtxPushCurrent_v2);
    FIND(cuMemcpyDtoDAsync_v2);
    FIND(cuEventCreate);
    FIND(cuEventRecord);
    FIND(cuEventSynchronize);
    FIND(cuEventElapsedTime);
}

void open_device(int number) {
    for (size_t i = 0; i < sizeof distortions / sizeof *distortions; i++) unsetenv(distortions[i]);
    /* The library goes first: it starts the driver, and knows best why a GPU cannot be had. */
    require_success(tsr_create_cuda(&device.handle, number));
    require_success(tsr_set_log(device.handle, 0));
    load_driver();

    int id;
    int l2_bytes;
    void *context;
    CALL(cuDeviceGet, &id, number);
    CALL(cuDeviceGetName, device.name.text, sizeof device.name.text - 1, id);
    CALL(cuDeviceTotalMem_v2, &device.memory_bytes, id);
    CALL(cuDeviceGetAttribute, &l2_bytes, ATTRIBUTE_L2_BYTES, id);
    device.l2_bytes = (size_t)l2_bytes;
    CALL(cuDevicePrimaryCtxRetain, &context, id);
    CALL(cuCtxPushCurrent_v2, context);
    CALL(cuEventCreate, &start_event, EVENT_WITH_TIMING);
    CALL(cuEventCreate, &stop_event, EVENT_WITH_TIMING);
}

void copy_on_device(void *to, const void *from, size_t bytes) {
    CALL(cuMemcpyDtoDAsync_v2, to, from, bytes, NULL);
}

void start_device_clock(void) { CALL(cuEventRecord, start_event, NULL); }

double stop_device_clock(void) {
    float milliseconds;
    CALL(cuEventRecord, stop_event, NULL);
    CALL(cuEventSynchronize, stop_event);
    CALL(cuEventElapsedTime, &milliseconds, start_event, stop_event);
    return milliseconds * 1e-3;
}
