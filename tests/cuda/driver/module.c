/* Modules, and launches of their kernels. */
#include "internal.h"

#include <dlfcn.h>
#include <string.h>
#include <unistd.h>

enum { MOST_FUNCTIONS = 64, MOST_PARAMETER_BYTES = 4096, MOST_SHARED_BYTES = 48 << 10 };

struct function {
    struct kernel kernel;
    const struct module *module;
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
    _Alignas(16) char parameter[MOST_PARAMETER_BYTES];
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
    **function = (struct function){describe(), module};
    return CUDA_SUCCESS;
}

static void run_grid(const void *data) {
    const struct launch *launch = data;
    const struct shared_memory *shared = &launch->function->module->shared;
    while (has_vice("hangs")) {
        fputs("the kernel hangs\n", stderr);
        pause();
    }
    open_device_memory(true);
    gridDim.x = launch->blocks;
    for (unsigned turn = 0; turn < launch->blocks; turn++) {
        blockIdx.x = whose_turn(turn, launch->blocks);
        poison_shared_memory(shared);
        run_block(&launch->function->kernel, launch->parameter);
    }
    settle_claims();
    const size_t used = shared_memory_used(shared);
    if (used > MOST_SHARED_BYTES)
        device_fault("a block uses %zu bytes of shared memory, must use at most %d", used,
                     MOST_SHARED_BYTES);
}

/* Only the shape that cuda_in_c.h can express: one dimension, and no dynamic shared memory. */
CUresult cuLaunchKernel(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                        unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                        CUstream stream, void **parameters, void **extra) {
    RETURN_IF_FAILED(begin_call(__func__));
    RETURN_IF_FAILED(require_owner(function->module->context));
    const size_t bytes = function->kernel.parameter_bytes;
    if (grid_x == 0 || grid_x > (unsigned)current_device()->most_blocks || grid_y != 1 ||
        grid_z != 1 || block_x != BLOCK_THREADS || block_y != 1 || block_z != 1 || shared_bytes ||
        !parameters || extra || bytes > MOST_PARAMETER_BYTES)
        return CUDA_ERROR_INVALID_VALUE;
    count_call(function->kernel.name);
    struct launch launch = {.function = function, .blocks = grid_x};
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
