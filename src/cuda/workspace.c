/* A handle's workspace: whose it is, how large it must be, and taking turns at it. */
#include "cuda/gpu.h"

enum { SMALLEST_OWN = 1 << 20, CAPTURING = 1 };

static void *own_workspace(visit *v, size_t bytes) {
    workspace_state *w = &v->gpu->workspace;
    if (bytes <= w->own_bytes) return w->own[w->owned - 1];
    if (v->capture) { /* allocating would spoil the capture */
        v->status = tsri_fail(TSR_WORKSPACE_TOO_SMALL, v->routine,
                              "the workspace is %zu bytes, must be at least %zu, and cannot grow "
                              "while the stream is being captured",
                              w->own_bytes, bytes);
        return NULL;
    }
    size_t grown = w->own_bytes ? 2 * w->own_bytes : SMALLEST_OWN;
    if (grown < bytes) grown = bytes;
    void *memory = NULL;
    if (!TRY(v, "allocate the workspace", cuMemAlloc_v2, &memory, grown)) return NULL;
    w->own[w->owned++] = memory;
    w->own_bytes = grown;
    return memory;
}

/* An event cannot cross the edge of a capture; whoever launches a graph orders it. */
static void wait_for_last_use(visit *v) {
    const gpu *g = v->gpu;
    int state = 0;
    TRY(v, "ask about the stream", cuStreamGetCaptureInfo_v2, g->stream, &state, &v->capture, NULL,
        NULL, NULL);
    v->capture = state == CAPTURING ? v->capture + 1 : 0;
    const workspace_use *last = &g->workspace.last_use[v->capture != 0];
    bool other_stream = last->stream_changed || (uintptr_t)g->stream == CU_PER_THREAD_STREAM;
    if (last->happened && other_stream && v->capture == last->capture)
        TRY(v, "wait for the workspace", cuStreamWaitEvent, g->stream, last->end, 0);
}

void *tsri_begin_product(visit *v, gpu *g, const char *routine, size_t bytes) {
    workspace_state *w = &g->workspace;
    *v = (visit){.gpu = g, .routine = routine};
    if (w->querying) {
        if (bytes > w->most_needed) w->most_needed = bytes;
        return NULL;
    }
    if (w->given && bytes > w->given_bytes) {
        v->status =
            tsri_fail(TSR_WORKSPACE_TOO_SMALL, routine,
                      "the workspace is %zu bytes, must be at least %zu", w->given_bytes, bytes);
        return NULL;
    }
    *v = tsri_enter(g, routine);
    if (bytes == 0) return NULL;
    wait_for_last_use(v);
    void *memory = w->given || v->status ? w->given : own_workspace(v, bytes);
    v->uses_workspace = !v->status;
    return memory;
}

void *tsri_begin_for_host(visit *v, gpu *g, const char *routine, size_t bytes) {
    void *memory = tsri_begin_product(v, g, routine, bytes);
    if (!v->capture) return memory;
    v->uses_workspace = false;
    v->status = tsri_fail(TSR_INVALID_ARGUMENT, routine,
                          "the pointer mode is TSR_POINTER_MODE_HOST, must be "
                          "TSR_POINTER_MODE_DEVICE while the stream is being captured: a result "
                          "on the host takes a wait");
    return NULL;
}

void tsri_fetch(visit *v, void *to_host, const void *from, size_t bytes) {
    if (v->gpu->workspace.querying) return;
    TRY(v, "copy the result", cuMemcpyDtoHAsync_v2, to_host, from, bytes, v->gpu->stream);
    TRY(v, "wait for the result", cuStreamSynchronize, v->gpu->stream);
}

tsr_status tsri_end_product(visit *v) {
    gpu *g = v->gpu;
    if (v->uses_workspace) {
        workspace_use *last = &g->workspace.last_use[v->capture != 0];
        /* Even after a failed launch, an earlier one may be at work there. */
        cu_result result = g->driver.cuEventRecord(last->end, g->stream);
        tsri_check(v, result, TSR_DEVICE_ERROR, "mark the workspace's use");
        if (result == CU_SUCCESS)
            *last = (workspace_use){.end = last->end, .capture = v->capture, .happened = true};
    }
    return tsri_leave(v);
}

tsr_status tsr_set_workspace(tsr_handle h, void *workspace, size_t bytes) {
    if (require_gpu(h, __func__)) return TSR_INVALID_ARGUMENT;
    if ((uintptr_t)workspace % 16)
        return tsri_fail(TSR_INVALID_ARGUMENT, __func__,
                         "workspace is %p, must be aligned to 16 bytes", workspace);
    h->gpu->workspace.given = workspace;
    h->gpu->workspace.given_bytes = bytes;
    return TSR_SUCCESS;
}

tsr_status tsr_begin_workspace_query(tsr_handle h) {
    if (require_gpu(h, __func__)) return TSR_INVALID_ARGUMENT;
    h->gpu->workspace.querying = true;
    h->gpu->workspace.most_needed = 0;
    return TSR_SUCCESS;
}

tsr_status tsr_end_workspace_query(tsr_handle h, size_t *bytes) {
    if (require_gpu(h, __func__)) return TSR_INVALID_ARGUMENT;
    if (!bytes)
        return tsri_fail(TSR_INVALID_ARGUMENT, __func__, "bytes is null, must point to a size");
    if (!h->gpu->workspace.querying)
        return tsri_fail(TSR_INVALID_ARGUMENT, __func__, "no query has begun on this handle");
    h->gpu->workspace.querying = false;
    *bytes = h->gpu->workspace.most_needed;
    return TSR_SUCCESS;
}
