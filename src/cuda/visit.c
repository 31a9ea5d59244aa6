/* The context, and launches. */
#include "cuda/gpu.h"

#include <string.h>

/* clang-format off */
const char *const tsri_kernel_names[2][MOST_KERNELS] = {
    {"update_vectors", "reduce_vectors", "set_up_rotation",
     "multiply_patches", "update_patches", "multiply_cells", "finish_matvec", "solve_panel",
     "save_borders", "multiply_band", "multiply_thin_band", "multiply_diagonals",
     "multiply_wide_tiles", "multiply_middle_tiles", "multiply_narrow_tiles",
     "multiply_small_tiles", "finish_matmul", "apply_triangle",
     "add_matrices", "multiply_by_diagonal", "copy_triangle"},
    {"move_runs", "move_units", "move_patches", "move_bytes",
     "multiply_skinny_4", "multiply_skinny_8", "multiply_skinny_16", "multiply_skinny_32",
     "multiply_narrow_floats", "multiply_narrow_integers",
     "multiply_wide_floats", "multiply_wide_integers", "finish_product",
     "update_narrow", "reduce_narrow"}};
/* clang-format on */

visit tsri_visit(tsr_handle h, const char *routine, int module) {
    gpu *g = h->state;
    workspace_state *w = &g->workspace;
    return (visit){h, g, routine, module, .most_needed = w->querying ? &w->most_needed : NULL};
}

/* A handle that is being made has no context at first. */
bool tsri_enter(visit *v) {
    cu_context context = v->gpu->context;
    if (context && !v->in_context && !v->status)
        v->in_context = ALWAYS(v, "enter the device's context", cuCtxPushCurrent_v2, context);
    return !v->status;
}

tsr_status tsri_leave(visit *v) {
    gpu *g = v->gpu;
    if (v->workspace) {
        workspace_use *last = &g->workspace.last_use[v->capture != 0];
        /* Even after a failed launch, an earlier one may be at work there. */
        cu_result result = g->driver.cuEventRecord(last->end, g->stream);
        tsri_check(v, result, TSR_DEVICE_ERROR, "mark the workspace's use");
        if (result == CU_SUCCESS)
            *last = (workspace_use){.end = last->end, .capture = v->capture, .happened = true};
    }
    cu_result result = v->in_context ? g->driver.cuCtxPopCurrent_v2(&(cu_context){0}) : CU_SUCCESS;
    v->in_context = result != CU_SUCCESS; /* so that what was made in it can still be freed */
    tsri_check(v, result, TSR_DEVICE_ERROR, "leave the device's context");
    return v->status;
}

void tsri_launch(visit *v, const char *kernel, int64_t items, void *arguments) {
    const gpu *g = v->gpu;
    if (v->most_needed || !tsri_enter(v)) return;
    const char *const *names = tsri_kernel_names[v->module == TILE_MODULE];
    int k = 0;
    while (names[k] && strcmp(names[k], kernel) != 0) k++;
    unsigned blocks = items < g->most_blocks ? items : g->most_blocks;
    cu_result result = g->driver.cuLaunchKernel(g->kernels[v->module][k], blocks, 1, 1, THREADS, 1,
                                                1, 0, g->stream, &arguments, NULL);
    tsri_check(v, result, v->has_written ? TSR_DEVICE_ERROR : TSR_LAUNCH_FAILED, "launch a kernel");
}

/* The number of items fixes the order of the sums. It depends on the pieces and the model of GPU
 * alone. A result for the host goes through the start of the workspace. */
void tsri_reduce(visit *v, const char *kernel, int64_t pieces, void *arguments,
                 reduction_stage *stage, size_t result_bytes) {
    enum { RESULT_ROOM = 16 };
    int64_t most = TALLIES_PER_MULTIPROCESSOR * v->gpu->multiprocessors;
    int64_t items = stage->items = pieces < 1 ? 1 : pieces < most ? pieces : most;
    void *on_host = v->handle->scalars_on_device ? NULL : stage->result;
    size_t bytes = items > 1 ? RESULT_ROOM + items * sizeof(tally) : on_host ? RESULT_ROOM : 0;
    char *workspace = on_host ? tsri_workspace_for_host(v, bytes) : tsri_workspace(v, bytes);
    if (workspace) stage->tallies = (tally *)(workspace + RESULT_ROOM);
    if (on_host) stage->result = workspace;
    tsri_launch(v, kernel, items, arguments);
    stage->items = 1;
    stage->to_merge = items;
    if (items > 1) tsri_launch(v, kernel, 1, arguments);
    if (on_host) tsri_fetch(v, on_host, result_bytes);
}
