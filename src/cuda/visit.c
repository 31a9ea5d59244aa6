/* The context, the first failure, and launches. */
#include "cuda/gpu.h"
#include "cuda/threads.h"

bool tsri_check(visit *v, cu_result result, tsr_status usual, const char *doing) {
    if (!v->status)
        v->status = tsri_driver_status(&v->gpu->driver, result, usual, v->routine, doing);
    return !v->status;
}

visit tsri_enter(gpu *g, const char *routine) {
    visit v = {.gpu = g, .routine = routine};
    v.in_context = TRY(&v, "enter the device's context", cuCtxPushCurrent_v2, g->context);
    return v;
}

tsr_status tsri_leave(visit *v) {
    cu_context left = NULL;
    if (!v->in_context) return v->status;
    cu_result result = v->gpu->driver.cuCtxPopCurrent_v2(&left);
    v->in_context = result != CU_SUCCESS; /* so that what was made in it can still be freed */
    tsri_check(v, result, TSR_DEVICE_ERROR, "leave the device's context");
    return v->status;
}

const char *const tsri_kernel_names[KERNEL_COUNT] = {
    [UPDATE_VECTORS] = "update_vectors",
    [REDUCE_VECTORS] = "reduce_vectors",
    [FINISH_REDUCTION] = "finish_reduction",
    [SET_UP_ROTATION] = "set_up_rotation",
    [MULTIPLY_PATCHES] = "multiply_patches",
    [UPDATE_PATCHES] = "update_patches",
    [SOLVE_PANEL] = "solve_panel",
    [ADD_MATRICES] = "add_matrices",
    [MULTIPLY_BY_DIAGONAL] = "multiply_by_diagonal",
    [COPY_TRIANGLE] = "copy_triangle",
    [MULTIPLY_CELLS] = "multiply_cells",
    [FINISH_MATVEC] = "finish_matvec",
    [SAVE_BORDERS] = "save_borders",
    [MULTIPLY_BAND] = "multiply_band",
    [MULTIPLY_THIN_BAND] = "multiply_thin_band",
    [MULTIPLY_DIAGONALS] = "multiply_diagonals",
    [MULTIPLY_WIDE_TILES] = "multiply_wide_tiles",
    [MULTIPLY_MIDDLE_TILES] = "multiply_middle_tiles",
    [MULTIPLY_NARROW_TILES] = "multiply_narrow_tiles",
    [MULTIPLY_SMALL_TILES] = "multiply_small_tiles",
    [FINISH_MATMUL] = "finish_matmul",
    [APPLY_TRIANGLE] = "apply_triangle",
    [MOVE_RUNS] = "move_runs",
    [MOVE_UNITS] = "move_units",
    [MOVE_PATCHES] = "move_patches",
    [MOVE_BYTES] = "move_bytes",
    [MULTIPLY_SKINNY_4] = "multiply_skinny_4",
    [MULTIPLY_SKINNY_8] = "multiply_skinny_8",
    [MULTIPLY_SKINNY_16] = "multiply_skinny_16",
    [MULTIPLY_SKINNY_32] = "multiply_skinny_32",
    [MULTIPLY_NARROW_FLOATS] = "multiply_narrow_floats",
    [MULTIPLY_NARROW_INTEGERS] = "multiply_narrow_integers",
    [MULTIPLY_WIDE_FLOATS] = "multiply_wide_floats",
    [MULTIPLY_WIDE_INTEGERS] = "multiply_wide_integers",
    [FINISH_PRODUCT] = "finish_product",
    [UPDATE_NARROW] = "update_narrow",
    [REDUCE_NARROW] = "reduce_narrow",
    [FINISH_NARROW] = "finish_narrow",
};

void tsri_launch(visit *v, int module, kernel_id kernel, int64_t items, void *arguments) {
    const gpu *g = v->gpu;
    if (v->status || g->workspace.querying) return;
    unsigned blocks = items < g->most_blocks ? items : g->most_blocks;
    cu_result result = g->driver.cuLaunchKernel(g->kernels[module][kernel], blocks, 1, 1, THREADS,
                                                1, 1, 0, g->stream, &arguments, NULL);
    tsri_check(v, result, TSR_LAUNCH_FAILED, "launch a kernel");
}
