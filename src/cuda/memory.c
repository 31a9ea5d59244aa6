/* Memory for any handle, so that a plain C program runs on either kind without a CUDA header. */
#include "cuda/gpu.h"

#include <stdlib.h>
#include <string.h>

tsr_status tsr_malloc(tsr_handle h, void **memory, size_t bytes) {
    if (!memory)
        return tsri_fail(TSR_INVALID_ARGUMENT, __func__, "memory is null, must point to a pointer");
    void *allocated = NULL;
    if (bytes > 0 && gpu_of(h)) {
        visit v = tsri_visit(h, __func__, 0);
        bool made = TRY(&v, "allocate", cuMemAlloc_v2, &allocated, bytes);
        if (tsri_leave(&v) && made) ALWAYS(&v, "free", cuMemFree_v2, allocated);
        if (v.status) return v.status;
    } else if (bytes > 0 && posix_memalign(&allocated, 64, bytes) != 0) {
        return tsri_fail(TSR_OUT_OF_MEMORY, __func__, "cannot allocate %zu bytes", bytes);
    }
    *memory = allocated;
    return TSR_SUCCESS;
}

tsr_status tsr_free(tsr_handle h, void *memory) {
    if (!memory || !gpu_of(h)) {
        free(memory);
        return TSR_SUCCESS;
    }
    visit v = tsri_visit(h, __func__, 0);
    TRY(&v, "wait for the stream", cuStreamSynchronize, h->gpu->stream);
    if (v.in_context) ALWAYS(&v, "free", cuMemFree_v2, memory);
    return tsri_leave(&v);
}

static tsr_status copy(tsr_handle h, bool uploads, void *to, const void *from, size_t bytes,
                       const char *routine) {
    if (bytes == 0) return TSR_SUCCESS;
    if (!to || !from)
        return tsri_fail(TSR_INVALID_ARGUMENT, routine, "%s%s is null, must point to memory",
                         to ? "from" : "to", uploads == (to != NULL) ? "_host" : "");
    if (!gpu_of(h)) {
        memmove(to, from, bytes);
        return TSR_SUCCESS;
    }
    visit v = tsri_visit(h, routine, 0);
    if (uploads)
        TRY(&v, "copy to the device", cuMemcpyHtoDAsync_v2, to, from, bytes, h->gpu->stream);
    else
        TRY(&v, "copy from the device", cuMemcpyDtoHAsync_v2, to, from, bytes, h->gpu->stream);
    TRY(&v, "wait for the copy", cuStreamSynchronize, h->gpu->stream);
    return tsri_leave(&v);
}

tsr_status tsr_upload(tsr_handle h, void *to, const void *from_host, size_t bytes) {
    return copy(h, true, to, from_host, bytes, __func__);
}

tsr_status tsr_download(tsr_handle h, void *to_host, const void *from, size_t bytes) {
    return copy(h, false, to_host, from, bytes, __func__);
}

tsr_status tsr_synchronize(tsr_handle h) {
    if (!gpu_of(h)) return TSR_SUCCESS;
    visit v = tsri_visit(h, __func__, 0);
    TRY(&v, "wait for the stream", cuStreamSynchronize, h->gpu->stream);
    return tsri_leave(&v);
}
