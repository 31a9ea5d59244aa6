/* The device's memory, and copies to and from it. Each waits for the handle's stream. */
#include "cuda/gpu.h"

tsr_status tsri_cuda_allocate(tsr_handle h, const char *routine, void **memory, size_t bytes) {
    visit v = tsri_visit(h, routine, 0);
    bool made = TRY(&v, "allocate", cuMemAlloc_v2, memory, bytes);
    if (tsri_leave(&v) && made) ALWAYS(&v, "free", cuMemFree_v2, *memory);
    return v.status;
}

tsr_status tsri_cuda_deallocate(tsr_handle h, const char *routine, void *memory) {
    visit v = tsri_visit(h, routine, 0);
    TRY(&v, "wait for the stream", cuStreamSynchronize, v.gpu->stream);
    if (v.in_context) ALWAYS(&v, "free", cuMemFree_v2, memory);
    return tsri_leave(&v);
}

tsr_status tsri_cuda_upload(tsr_handle h, const char *routine, void *to, const void *from,
                            size_t bytes) {
    visit v = tsri_visit(h, routine, 0);
    TRY(&v, "copy to the device", cuMemcpyHtoDAsync_v2, to, from, bytes, v.gpu->stream);
    TRY(&v, "wait for the copy", cuStreamSynchronize, v.gpu->stream);
    return tsri_leave(&v);
}

tsr_status tsri_cuda_download(tsr_handle h, const char *routine, void *to, const void *from,
                              size_t bytes) {
    visit v = tsri_visit(h, routine, 0);
    TRY(&v, "copy from the device", cuMemcpyDtoHAsync_v2, to, from, bytes, v.gpu->stream);
    TRY(&v, "wait for the copy", cuStreamSynchronize, v.gpu->stream);
    return tsri_leave(&v);
}

tsr_status tsri_cuda_synchronize(tsr_handle h, const char *routine) {
    visit v = tsri_visit(h, routine, 0);
    TRY(&v, "wait for the stream", cuStreamSynchronize, v.gpu->stream);
    return tsri_leave(&v);
}
