/* Modules, and launches of their kernels. */
#include "internal.h"

#include <dlfcn.h>
#include <string.h>
#include <unistd.h>

enum { MOST_FUNCTIONS = 64, MOST_PARAMETER_BYTES = 4096, MOST_DECLARED_BYTES = 48 << 10 };
enum { PARAMETER_ALIGNMENT = 64 };
enum { DECLARED_SHARED_BYTES = 1, MOST_DYNAMIC_SHARED_BYTES = 8 }; /* attributes of a function */
enum { PROGRAMMATIC_STREAM_SERIALIZATION = 6 };                    /* of a launch */

struct function {
    struct kernel kernel;
    const struct module *module;
    int most_dynamic_bytes;
};

struct module {
    void *library;
    CUcontext context;
    struct shared_memory shared;
    struct function functions[MOST_FUNCTIONS];
    int function_count;
};

struct launch {
    const struct function *function;
    unsigned blocks;
    size_t dynamic_bytes;
    const struct device *device;
    char parameter[MOST_PARAMETER_BYTES];
};

CUresult cuModuleLoadData(CUmodule *module, const void *image) {
    RETURN_IF_FAILED(begin_call(__func__));
    RETURN_IF_FAILED(require_context());
    void *library = image ? dlopen(image, RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE) : NULL;
    if (!library) return CUDA_ERROR_INVALID_IMAGE;
    struct module *loaded = must_allocate(1, sizeof *loaded);
    loaded->library = library;
    loaded->context = stand_in_current_context();
    find_shared_variables(&loaded->shared, dlsym(library, "shared_memory_start"),
                          dlsym(library, "shared_memory_end"));
    count_resource(1);
    *module = loaded;
    return CUDA_SUCCESS;
}

/* It does not wait, so a kernel that is still queued will find its module freed. */
CUresult cuModuleUnload(CUmodule module) {
    const CUresult result = begin_call(__func__);
    RETURN_IF_FAILED(require_owner(module->context));
    dlclose(module->library);
    free(module);
    count_resource(-1);
    return result;
}

CUresult cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name) {
    RETURN_IF_FAILED(begin_call(__func__));
    RETURN_IF_FAILED(require_owner(module->context));
    struct kernel (*describe)(void) = dlsym(module->library, name);
    if (!describe) return CUDA_ERROR_NOT_FOUND;
    if (module->function_count == MOST_FUNCTIONS) return CUDA_ERROR_OUT_OF_MEMORY;
    *function = &module->functions[module->function_count++];
    **function = (struct function){describe(), module, MOST_DECLARED_BYTES};
    return CUDA_SUCCESS;
}

/* What a kernel declares shows only when it runs, and is added to its dynamic bytes then. */
CUresult cuFuncGetAttribute(int *value, int attribute, CUfunction function) {
    RETURN_IF_FAILED(begin_call(__func__));
    RETURN_IF_FAILED(require_owner(function->module->context));
    if (attribute != DECLARED_SHARED_BYTES) return CUDA_ERROR_INVALID_VALUE;
    *value = 0;
    return CUDA_SUCCESS;
}

CUresult cuFuncSetAttribute(CUfunction function, int attribute, int value) {
    RETURN_IF_FAILED(begin_call(__func__));
    RETURN_IF_FAILED(require_owner(function->module->context));
    if (attribute != MOST_DYNAMIC_SHARED_BYTES || value > current_device()->most_shared_bytes)
        return CUDA_ERROR_INVALID_VALUE;
    function->most_dynamic_bytes = value;
    return CUDA_SUCCESS;
}

static const struct device *device_at_work;

void require_hopper(const char *place) {
    if (device_at_work->major != 9) device_fault("the instruction at %s needs Hopper", place);
}

static void run_grid(const void *data) {
    const struct launch *launch = data;
    const struct shared_memory *shared = &launch->function->module->shared;
    while (has_vice("hangs")) {
        fputs("the kernel hangs\n", stderr);
        pause();
    }
    open_device_memory(true);
    device_at_work = launch->device;
    const struct kernel *kernel = &launch->function->kernel;
    const int together = kernel->in_pairs ? 2 : 1;
    provide_shared_memory(shared, launch->dynamic_bytes, together);
    static _Alignas(PARAMETER_ALIGNMENT) char parameter[MOST_PARAMETER_BYTES];
    memcpy(parameter, launch->parameter, kernel->parameter_bytes);
    gridDim.x = launch->blocks;
    for (unsigned turn = 0; turn < launch->blocks / together; turn++) {
        poison_shared_memory();
        run_block(kernel, whose_turn(turn, launch->blocks / together) * together, parameter);
    }
    settle_claims();
    const size_t used = shared_memory_used(shared);
    if (used && kernel->in_pairs)
        device_fault("blocks in pairs declare shared memory, of which there is only one copy here");
    const size_t room = launch->device->most_shared_bytes - launch->dynamic_bytes;
    const size_t most = room < MOST_DECLARED_BYTES ? room : MOST_DECLARED_BYTES;
    if (used > most)
        device_fault("a block declares %zu bytes of shared memory, must declare at most %zu", used,
                     most);
}

/* Only the shape that cuda_in_c.h can express: one dimension, of whole warps. */
static bool has_valid_shape(const CUlaunchConfig *config, CUfunction function) {
    const unsigned threads = function->kernel.threads;
    return config->gridDimX > 0 && config->gridDimX <= (unsigned)current_device()->most_blocks &&
           config->gridDimY == 1 && config->gridDimZ == 1 && config->blockDimX == threads &&
           threads % LANES == 0 && threads <= MOST_THREADS && config->blockDimY == 1 &&
           config->blockDimZ == 1 &&
           config->sharedMemBytes <= (unsigned)function->most_dynamic_bytes;
}

/* Only Hopper has pairs, and here the two blocks share one block's fibers. */
static bool has_valid_pairs(const CUlaunchConfig *config, CUfunction function) {
    return !function->kernel.in_pairs ||
           (current_device()->major == 9 && config->gridDimX % 2 == 0 &&
            2 * config->blockDimX <= MOST_THREADS);
}

/* Only Hopper's code waits for the kernels before it, so no other may overlap with them. */
static bool has_valid_attributes(const CUlaunchConfig *config) {
    if (config->numAttrs == 0) return true;
    return config->numAttrs == 1 && config->attrs->id == PROGRAMMATIC_STREAM_SERIALIZATION &&
           current_device()->major == 9;
}

CUresult cuLaunchKernelEx(const CUlaunchConfig *config, CUfunction function, void **parameters,
                          void **extra) {
    RETURN_IF_FAILED(begin_call(__func__));
    RETURN_IF_FAILED(require_owner(function->module->context));
    const size_t bytes = function->kernel.parameter_bytes;
    if (!has_valid_shape(config, function) || !has_valid_pairs(config, function) ||
        !has_valid_attributes(config) || !parameters || extra || bytes > MOST_PARAMETER_BYTES)
        return CUDA_ERROR_INVALID_VALUE;
    count_call(function->kernel.name);
    CUstream stream = config->hStream;
    struct launch launch = {.function = function,
                            .blocks = config->gridDimX,
                            .dynamic_bytes = config->sharedMemBytes,
                            .device = current_device()};
    memcpy(launch.parameter, parameters[0], bytes);
    count_kernel(stream);
    if (has_vice("faults")) stand_in_fault();
    if (has_vice("drops_kernels")) return CUDA_SUCCESS;
    if (has_vice("ignores_streams")) stream = NULL;
    RETURN_IF_FAILED(
        enqueue(stream, run_grid, &launch, offsetof(struct launch, parameter) + bytes));
    if (has_vice("waits_for_kernels")) finish_all_streams();
    return CUDA_SUCCESS;
}
