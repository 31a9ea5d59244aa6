/* What a CUDA handle holds, and how a call uses it. */
#pragma once

#include "cuda/driver.h"
#include "cuda/images.h"
#include "runtime/handle.h"
#include "runtime/status.h"

/* Each type's module has the first TYPED_KERNELS, and the tiles' has the rest.
 * tsri_kernel_names gives their names. */
typedef enum {
    UPDATE_VECTORS,
    REDUCE_VECTORS,
    FINISH_REDUCTION,
    SET_UP_ROTATION,
    MULTIPLY_PATCHES,
    UPDATE_PATCHES,
    SOLVE_PANEL,
    ADD_MATRICES,
    MULTIPLY_BY_DIAGONAL,
    COPY_TRIANGLE,
    MULTIPLY_CELLS,
    FINISH_MATVEC,
    SAVE_BORDERS,
    MULTIPLY_BAND,
    MULTIPLY_THIN_BAND,
    MULTIPLY_DIAGONALS,
    MULTIPLY_WIDE_TILES,
    MULTIPLY_MIDDLE_TILES,
    MULTIPLY_NARROW_TILES,
    MULTIPLY_SMALL_TILES,
    FINISH_MATMUL,
    APPLY_TRIANGLE,
    TYPED_KERNELS,
    MOVE_RUNS = TYPED_KERNELS,
    MOVE_UNITS,
    MOVE_PATCHES,
    MOVE_BYTES,
    MULTIPLY_SKINNY_4,
    MULTIPLY_SKINNY_8,
    MULTIPLY_SKINNY_16,
    MULTIPLY_SKINNY_32,
    MULTIPLY_NARROW_FLOATS,
    MULTIPLY_NARROW_INTEGERS,
    MULTIPLY_WIDE_FLOATS,
    MULTIPLY_WIDE_INTEGERS,
    FINISH_PRODUCT,
    UPDATE_NARROW,
    REDUCE_NARROW,
    FINISH_NARROW,
    KERNEL_COUNT
} kernel_id;

extern const char *const tsri_kernel_names[KERNEL_COUNT];

/* The latest call that used a workspace. */
typedef struct {
    cu_event end;
    uint64_t capture; /* that it was in, or 0 */
    bool happened, stream_changed;
} workspace_use;

typedef struct {
    void *given; /* by the caller, or null */
    size_t given_bytes;
    /* Each of the handle's own is at least twice the one before. Those are kept, because freeing
     * waits for the device, and a graph may still point into them. */
    void *own[64];
    int owned;
    size_t own_bytes;
    /* Outside a capture and inside one: a captured call must not hide one that is still running. */
    workspace_use last_use[2];
    bool querying;
    size_t most_needed;
} workspace_state;

typedef struct gpu {
    cuda_driver driver;
    int device, multiprocessors, most_blocks;
    cu_context context;
    cu_module modules[CUDA_MODULES];
    cu_function kernels[CUDA_MODULES][KERNEL_COUNT];
    cu_stream stream;
    workspace_state workspace;
} gpu;

/* A run of driver calls for one public call. The first failure is kept, and ends the run. */
typedef struct {
    gpu *gpu;
    const char *routine;
    tsr_status status;
    bool in_context, uses_workspace;
    uint64_t capture;
} visit;

/* Makes the handle's context current until tsri_leave, which returns the visit's status. */
visit tsri_enter(gpu *g, const char *routine);
tsr_status tsri_leave(visit *v);

/* Keeps a driver call's failure, unless there is an earlier one. Returns whether there is none. */
bool tsri_check(visit *v, cu_result result, tsr_status usual, const char *doing);

/* Calls the driver whether or not the visit has failed, as tidying up must. */
#define ALWAYS(v, doing, function, ...)                                                            \
    tsri_check(v, (v)->gpu->driver.function(__VA_ARGS__), TSR_DEVICE_ERROR, doing)
#define TRY(v, doing, function, ...)                                                               \
    tsri_check(v, (v)->status ? CU_SUCCESS : (v)->gpu->driver.function(__VA_ARGS__),               \
               TSR_DEVICE_ERROR, doing)

/* A visit for a product. Returns its workspace, which is safe to use on the handle's stream. In a
 * query it only notes the size, and its launches do nothing. */
void *tsri_begin_product(visit *v, gpu *g, const char *routine, size_t workspace_bytes);
/* One block for each item, as far as the grid allows. */
void tsri_launch(visit *v, int module, kernel_id kernel, int64_t items, void *arguments);
tsr_status tsri_end_product(visit *v);

/* The same beginning for a call with a result on the host, which it leaves in the workspace and
 * then fetches. That waits for the stream, so a capture refuses it. A query fetches nothing. */
void *tsri_begin_for_host(visit *v, gpu *g, const char *routine, size_t workspace_bytes);
void tsri_fetch(visit *v, void *to_host, const void *from, size_t bytes);

/* For calls that only a CUDA handle takes. */
static inline tsr_status require_gpu(tsr_handle h, const char *routine) {
    return gpu_of(h) ? TSR_SUCCESS
                     : tsri_fail(TSR_INVALID_ARGUMENT, routine,
                                 "h is for the CPU, must be a CUDA handle");
}
