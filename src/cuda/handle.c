/* Making and freeing a CUDA handle, and its settings. */
#include "cuda/visit.h"

#include <stdlib.h>

/* The oldest compute capability that the build compiles the kernels for. */
enum { OLDEST_MAJOR = 8, HOPPER_MAJOR = 9 };

/* The oldest driver that can capture overlapping launches in a graph. */
enum { OLDEST_OVERLAPPING_DRIVER = 12030 };

#define DECLARE_NAMES(name, set) extern const char *const tsri_kernels_of_##name[];
EACH_MODULE(DECLARE_NAMES)

#define MODULE_ROW(name, set) {#name, set, tsri_kernels_of_##name},
const cuda_module tsri_cuda_modules[CUDA_MODULES] = {EACH_MODULE(MODULE_ROW)};

static void find_device(visit *v, int number) {
    gpu *g = v->gpu;
    int count = 0;
    if (TRY(v, "count the devices", cuDeviceGetCount, &count) && number >= count)
        FAIL(v, TSR_NO_DEVICE, "device is %d, must be less than the %d that there are", number,
             count);
    TRY(v, "find the device", cuDeviceGet, &g->device, number);

    int major = 0;
    int minor = 0;
    int slowness = 0;
    const char *asking = "ask about the device";
    TRY(v, asking, cuDeviceGetAttribute, &g->multiprocessors, CU_MULTIPROCESSOR_COUNT, g->device);
    TRY(v, asking, cuDeviceGetAttribute, &g->most_blocks, CU_MAX_GRID_DIM_X, g->device);
    TRY(v, asking, cuDeviceGetAttribute, &g->most_shared_bytes, CU_MAX_SHARED_BYTES, g->device);
    TRY(v, asking, cuDeviceGetAttribute, &major, CU_COMPUTE_CAPABILITY_MAJOR, g->device);
    TRY(v, asking, cuDeviceGetAttribute, &minor, CU_COMPUTE_CAPABILITY_MINOR, g->device);
    TRY(v, asking, cuDeviceGetAttribute, &slowness, CU_SLOWNESS_OF_DOUBLES, g->device);
    if (major < OLDEST_MAJOR)
        FAIL(v, TSR_DEVICE_TOO_OLD,
             "device %d has compute capability %d.%d, must have %d.0 or later", number, major,
             minor, OLDEST_MAJOR);
    g->is_hopper = major == HOPPER_MAJOR && minor == 0;
    g->has_fast_doubles = slowness <= 2;
    g->overlaps_launches = g->is_hopper && g->driver_version >= OLDEST_OVERLAPPING_DRIVER;
}

/* A launch gets more than 48 KiB of shared memory only if its kernel has asked for leave. */
static cu_function load_kernel(visit *v, cu_module module, const char *name) {
    cu_function function = NULL;
    int declared_bytes = 0;
    TRY(v, "find a kernel", cuModuleGetFunction, &function, module, name);
    TRY(v, "ask about a kernel", cuFuncGetAttribute, &declared_bytes, CU_DECLARED_SHARED_BYTES,
        function);
    TRY(v, "give a kernel shared memory", cuFuncSetAttribute, function, CU_MAX_DYNAMIC_SHARED_BYTES,
        v->gpu->most_shared_bytes - declared_bytes);
    return function;
}

/* All kernels are loaded now, because one that was loaded at its first launch could stall that
 * call, or spoil a capture. */
static void load_kernels(visit *v) {
    gpu *g = v->gpu;
    int loaded[KERNEL_SETS] = {0};
    for (int m = 0; m < CUDA_MODULES; m++) {
        cu_module module = NULL;
        if (TRY(v, "load the kernels", cuModuleLoadData, &module, tsri_cuda_images[m]))
            g->modules[m] = module;
        kernel_set set = tsri_cuda_modules[m].set;
        for (const char *const *name = tsri_cuda_modules[m].kernels; *name; name++) {
            assert(loaded[set] + 1 < MOST_KERNELS);
            g->kernels[set][loaded[set]] = (loaded_kernel){*name, load_kernel(v, module, *name)};
            loaded[set]++;
        }
    }
}

static void make_events(visit *v) {
    for (int kind = 0; kind < KINDS_OF_USE; kind++) {
        cu_event event = NULL;
        if (TRY(v, "make an event", cuEventCreate, &event, CU_EVENT_WITHOUT_TIMING))
            v->gpu->workspace.last_use[kind].end = event;
    }
}

/* Frees whatever the handle has come to hold, even after a failure, and ends the visit. */
static tsr_status release(visit *v) {
    gpu *g = v->gpu;
    if (v->in_context) {
        for (int i = 0; i < g->workspace.owned; i++)
            ALWAYS(v, "free the workspace", cuMemFree_v2, g->workspace.own[i]);
        for (int kind = 0; kind < KINDS_OF_USE; kind++) {
            cu_event event = g->workspace.last_use[kind].end;
            if (event) ALWAYS(v, "free an event", cuEventDestroy_v2, event);
        }
        for (int m = 0; m < CUDA_MODULES; m++)
            if (g->modules[m]) ALWAYS(v, "unload the kernels", cuModuleUnload, g->modules[m]);
    }
    tsri_leave(v);
    if (g->context)
        ALWAYS(v, "release the device's context", cuDevicePrimaryCtxRelease_v2, g->device);
    free(g);
    return v->status;
}

static tsr_status close_gpu(void *state, const char *routine) {
    gpu *g = state;
    visit v = {.gpu = g, .routine = routine, .set = NO_KERNELS};
    if (tsri_enter(&v))
        tsri_check(&v, g->driver.cuCtxSynchronize(), TSR_DEVICE_ERROR, "wait for the device");
    return release(&v);
}

static tsr_status open_gpu(tsr_handle h, int number, const char *routine) {
    gpu *g = calloc(1, sizeof *g);
    if (!g) return tsri_fail(TSR_OUT_OF_MEMORY, routine, "no memory for a handle");
    visit v = {.gpu = g, .routine = routine, .set = NO_KERNELS};
    tsri_open_driver(&v);
    find_device(&v, number);
    cu_context context = NULL;
    if (TRY(&v, "open the device's context", cuDevicePrimaryCtxRetain, &context, g->device))
        g->context = context;
    load_kernels(&v);
    make_events(&v);
    if (!v.status) tsri_leave(&v); /* after a failure, release still needs the context */
    if (v.status) return release(&v);
    h->state = g;
    return TSR_SUCCESS;
}

DECLARE_TYPED_TABLES(cuda);

const backend tsri_cuda_backend = {
    .name = "CUDA",
    TYPED_TABLES(cuda),
    .tiles = &tsri_cuda_tiles,
    .allocate = tsri_cuda_allocate,
    .deallocate = tsri_cuda_deallocate,
    .upload = tsri_cuda_upload,
    .download = tsri_cuda_download,
    .synchronize = tsri_cuda_synchronize,
    .close = close_gpu,
};

tsr_status tsr_create_cuda(tsr_handle *h, int device) {
    tsr_handle created = NULL;
    if (device < 0)
        return tsri_fail(TSR_INVALID_ARGUMENT, __func__, "device is %d, must be at least 0",
                         device);
    if (!h) return tsri_create(NULL, &tsri_cuda_backend, __func__); /* which refuses it */
    tsr_status status = tsri_create(&created, &tsri_cuda_backend, __func__);
    if (!status && !tsri_cuda_images[0])
        status = tsri_fail(TSR_BUILT_WITHOUT_CUDA, __func__,
                           "this library has no GPU kernels; build it where there is nvcc");
    if (!status) status = open_gpu(created, device, __func__);
    if (status)
        tsr_destroy(created);
    else
        *h = created;
    return status;
}

tsr_status tsr_set_stream(tsr_handle h, void *stream) {
    if (require_gpu(h, __func__)) return TSR_INVALID_ARGUMENT;
    gpu *g = gpu_of(h);
    g->stream = stream;
    /* This counts as a change in any case, because a new stream may have an old one's address. */
    for (int kind = 0; kind < KINDS_OF_USE; kind++)
        g->workspace.last_use[kind].stream_changed = true;
    return TSR_SUCCESS;
}

void *tsr_get_stream(tsr_handle h) { return gpu_of(h) ? gpu_of(h)->stream : NULL; }

tsr_status tsr_set_pointer_mode(tsr_handle h, tsr_pointer_mode mode) {
    if (mode != TSR_POINTER_MODE_HOST && mode != TSR_POINTER_MODE_DEVICE)
        return tsri_fail(TSR_INVALID_ARGUMENT, __func__,
                         "mode is %d, must be TSR_POINTER_MODE_HOST or TSR_POINTER_MODE_DEVICE",
                         (int)mode);
    if (mode == TSR_POINTER_MODE_DEVICE && require_gpu(h, __func__)) return TSR_INVALID_ARGUMENT;
    if (gpu_of(h)) h->scalars_on_device = mode == TSR_POINTER_MODE_DEVICE;
    return TSR_SUCCESS;
}

tsr_pointer_mode tsr_get_pointer_mode(tsr_handle h) {
    return has_scalars_on_device(h) ? TSR_POINTER_MODE_DEVICE : TSR_POINTER_MODE_HOST;
}
