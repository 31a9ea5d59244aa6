/* The machine, its devices, and each thread's stack of contexts. */
#include "internal.h"

#include <limits.h>

enum { DEEPEST_STACK = 16 };
/* Only the benchmark asks for these, and it scales its work to them. */
enum { REPORTED_MEMORY_BYTES = 64 << 20, REPORTED_L2_BYTES = 4096 };

#define USUAL_MACHINE                                                                              \
    {                                                                                              \
        .driver_version = 12040, .device_count = MOST_DEVICES,                                     \
        .devices = {{132, INT_MAX, 9, 0, 227 << 10, 2},                                            \
                    {1, INT_MAX, 8, 0, 163 << 10, 2},                                              \
                    {2, 3, 8, 6, 99 << 10, 64}},                                                   \
        .largest_allocation = (size_t)1 << 40                                                      \
    }

static struct machine machine = USUAL_MACHINE;
static bool started;

static struct context { int references; } primary[MOST_DEVICES];

static _Thread_local CUcontext stack[DEEPEST_STACK];
static _Thread_local int depth;

struct machine *stand_in_machine(void) {
    return &machine;
}

void stand_in_reset(void) {
    machine = (struct machine)USUAL_MACHINE;
    stand_in_end_failure();
    stand_in_forget_calls();
}

CUresult cuDriverGetVersion(int *version) {
    RETURN_IF_FAILED(begin_call(__func__));
    *version = machine.driver_version;
    return CUDA_SUCCESS;
}

CUresult cuInit(unsigned flags) {
    RETURN_IF_FAILED(begin_call(__func__));
    if (flags) return CUDA_ERROR_INVALID_VALUE;
    if (machine.device_count == 0 || has_vice("has_no_gpu")) return CUDA_ERROR_NO_DEVICE;
    started = true;
    return CUDA_SUCCESS;
}

/* A device is what cuDeviceGet returns for a number, and need not be that number. */
static int first_device(void) { return has_vice("renumbers_devices") ? 100 : 0; }
static int number_of(int device) { return device - first_device(); }

static CUresult require_device(int device) {
    if (!started) return CUDA_ERROR_NOT_INITIALIZED;
    const int number = number_of(device);
    return number >= 0 && number < machine.device_count ? CUDA_SUCCESS : CUDA_ERROR_INVALID_DEVICE;
}

CUresult cuDeviceGetCount(int *count) {
    RETURN_IF_FAILED(begin_call(__func__));
    if (!started) return CUDA_ERROR_NOT_INITIALIZED;
    *count = machine.device_count;
    return CUDA_SUCCESS;
}

CUresult cuDeviceGet(int *device, int ordinal) {
    RETURN_IF_FAILED(begin_call(__func__));
    RETURN_IF_FAILED(require_device(first_device() + ordinal));
    *device = first_device() + ordinal;
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetName(char *name, int bytes, int device) {
    RETURN_IF_FAILED(begin_call(__func__));
    RETURN_IF_FAILED(require_device(device));
    snprintf(name, bytes, "Stand-in GPU %d", number_of(device));
    return CUDA_SUCCESS;
}

CUresult cuDeviceTotalMem_v2(size_t *bytes, int device) {
    RETURN_IF_FAILED(begin_call(__func__));
    RETURN_IF_FAILED(require_device(device));
    *bytes = REPORTED_MEMORY_BYTES;
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int *value, int attribute, int device) {
    enum {
        MAX_GRID_DIM_X = 5,
        MULTIPROCESSOR_COUNT = 16,
        L2_CACHE_SIZE = 38,
        MAJOR = 75,
        MINOR = 76,
        SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO = 87,
        MAX_SHARED_MEMORY_PER_BLOCK_OPTIN = 97
    };
    RETURN_IF_FAILED(begin_call(__func__));
    RETURN_IF_FAILED(require_device(device));
    const struct device *limits = &machine.devices[number_of(device)];
    switch (attribute) {
    case MAX_GRID_DIM_X: *value = limits->most_blocks; break;
    case MULTIPROCESSOR_COUNT: *value = limits->multiprocessors; break;
    case L2_CACHE_SIZE: *value = REPORTED_L2_BYTES; break;
    case MAJOR: *value = limits->major; break;
    case MINOR: *value = limits->minor; break;
    case SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO: *value = limits->slowness_of_doubles; break;
    case MAX_SHARED_MEMORY_PER_BLOCK_OPTIN: *value = limits->most_shared_bytes; break;
    default: return CUDA_ERROR_INVALID_VALUE;
    }
    return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *context, int device) {
    RETURN_IF_FAILED(begin_call(__func__));
    RETURN_IF_FAILED(require_device(device));
    *context = &primary[number_of(device)];
    (*context)->references++;
    count_resource(1);
    return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRelease_v2(int device) {
    const CUresult result = begin_call(__func__);
    RETURN_IF_FAILED(require_device(device));
    CUcontext context = &primary[number_of(device)];
    if (context->references == 0) return CUDA_ERROR_INVALID_CONTEXT;
    context->references--;
    count_resource(-1);
    return result;
}

CUresult cuCtxPushCurrent_v2(CUcontext context) {
    RETURN_IF_FAILED(begin_call(__func__));
    if (!context || !context->references || depth == DEEPEST_STACK)
        return CUDA_ERROR_INVALID_CONTEXT;
    stack[depth++] = context;
    return CUDA_SUCCESS;
}

CUresult cuCtxPopCurrent_v2(CUcontext *context) {
    RETURN_IF_FAILED(begin_call(__func__));
    if (depth == 0) return CUDA_ERROR_INVALID_CONTEXT;
    depth--;
    if (context) *context = stack[depth];
    return CUDA_SUCCESS;
}

int stand_in_context_depth(void) { return depth; }
CUcontext stand_in_current_context(void) { return depth ? stack[depth - 1] : NULL; }

CUresult require_context(void) {
    return depth && stack[depth - 1]->references ? CUDA_SUCCESS : CUDA_ERROR_INVALID_CONTEXT;
}

CUresult require_owner(CUcontext owner) {
    RETURN_IF_FAILED(require_context());
    return owner == stand_in_current_context() ? CUDA_SUCCESS : CUDA_ERROR_INVALID_HANDLE;
}

int stand_in_current_device(void) { return depth ? (int)(stack[depth - 1] - primary) : -1; }

const struct device *current_device(void) { return &machine.devices[stand_in_current_device()]; }
