/* A visit's start and end, and its launches. */
#include "cuda/visit.h"

#include <string.h>

visit tsri_visit(tsr_handle h, const char *routine, int set) {
    assert(gpu_of(h));
    gpu *g = h->state;
    return (visit){.handle = h,
                   .gpu = g,
                   .routine = routine,
                   .set = set,
                   .most_needed = g->workspace.querying ? &g->workspace.most_needed : NULL};
}

bool tsri_enter(visit *v) {
    cu_context context = v->gpu->context; /* null at first, while a handle is being made */
    if (context && !v->in_context && !v->status)
        v->in_context = ALWAYS(v, "enter the device's context", cuCtxPushCurrent_v2, context);
    return !v->status;
}

/* This is done even after a failed launch, because an earlier one may be at work there. */
static void mark_use_of_workspace(visit *v) {
    workspace_use *last = last_use_for(v);
    cu_result result = v->gpu->driver.cuEventRecord(last->end, v->gpu->stream);
    tsri_check(v, result, TSR_DEVICE_ERROR, "mark the workspace's use");
    if (result == CU_SUCCESS)
        *last = (workspace_use){.end = last->end, .capture = v->capture, .happened = true};
}

/* If this fails, the visit stays in the context, so that what was made there can still be freed. */
static void leave_context(visit *v) {
    cu_context left = NULL;
    cu_result result = v->gpu->driver.cuCtxPopCurrent_v2(&left);
    if (result == CU_SUCCESS) v->in_context = false;
    tsri_check(v, result, TSR_DEVICE_ERROR, "leave the device's context");
}

tsr_status tsri_leave(visit *v) {
    if (v->workspace) mark_use_of_workspace(v);
    if (v->in_context) leave_context(v);
    return v->status;
}

static cu_function kernel_named(const visit *v, const char *name) {
    assert(v->set != NO_KERNELS);
    const loaded_kernel *kernel = v->gpu->kernels[v->set];
    while (kernel->name && strcmp(kernel->name, name) != 0) kernel++;
    assert(kernel->name);
    return kernel->function;
}

static unsigned blocks_for(const gpu *g, launch_shape shape, int64_t items) {
    int64_t most = g->most_blocks;
    int64_t resident = (int64_t)shape.resident_blocks * g->multiprocessors;
    if (resident > 0 && resident < most) most = resident;
    return items < most ? items : most;
}

void tsri_launch_shaped(visit *v, launch_shape shape, int64_t items, void *arguments) {
    bool is_query = v->most_needed != NULL;
    if (is_query || !tsri_enter(v)) return;
    assert(items > 0);
    const gpu *g = v->gpu;
    cu_launch_attribute overlap = {.id = CU_LAUNCH_MAY_OVERLAP, .value = {1}};
    cu_launch launch = {.grid = {blocks_for(g, shape, items), 1, 1},
                        .block = {shape.threads, 1, 1},
                        .shared_bytes = shape.shared_bytes,
                        .stream = g->stream,
                        .attributes = &overlap,
                        .attribute_count = g->overlaps_launches ? 1 : 0};
    cu_function function = kernel_named(v, shape.name);
    cu_result result = g->driver.cuLaunchKernelEx(&launch, function, &arguments, NULL);
    tsri_check(v, result, v->has_written ? TSR_DEVICE_ERROR : TSR_LAUNCH_FAILED, "launch a kernel");
}

/* The items of a reduction's first stage. Their number fixes the order of the sums, and depends
 * only on the length and on the model of GPU. An empty vector needs one to store its result. */
static int64_t items_to_reduce(const gpu *g, int64_t pieces) {
    int64_t wave = TALLIES_PER_MULTIPROCESSOR * g->multiprocessors;
    if (pieces < 1) return 1;
    return pieces < wave ? pieces : wave;
}

/* The workspace starts with room for a result on its way to the host, and the tallies follow. */
void tsri_reduce(visit *v, const char *kernel, int64_t pieces, void *arguments,
                 reduction_stage *stage, size_t result_bytes) {
    enum { RESULT_ROOM = 2 * sizeof(double) };
    assert(result_bytes <= RESULT_ROOM && stage->to_merge == 0);
    int64_t items = items_to_reduce(v->gpu, pieces);
    bool has_second_stage = items > 1;
    void *on_host = v->handle->scalars_on_device ? NULL : stage->result;

    size_t bytes = on_host ? RESULT_ROOM : 0;
    if (has_second_stage) bytes = RESULT_ROOM + items * sizeof(tally);
    char *workspace = on_host ? tsri_workspace_for_host(v, bytes) : tsri_workspace(v, bytes);
    if (workspace) stage->tallies = (tally *)(workspace + RESULT_ROOM);
    if (on_host) stage->result = workspace;

    stage->items = items;
    tsri_launch(v, kernel, items, arguments);
    if (has_second_stage) {
        stage->items = 1;
        stage->to_merge = items;
        tsri_launch(v, kernel, 1, arguments);
    }
    if (on_host) tsri_fetch(v, on_host, result_bytes);
}
