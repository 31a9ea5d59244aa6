/* The device's memory, and copies to and from it. All but allocation wait for the stream. */
#include "cuda/visit.h"

tsr_status tsri_cuda_allocate(tsr_handle h, const char *routine, void **memory, size_t bytes) {
    visit v = tsri_visit(h, routine, NO_KERNELS);
    bool made = TRY(&v, "allocate", cuMemAlloc_v2, memory, bytes);
    /* If the context cannot be left, the call fails, and the caller will not free the memory. */
    if (tsri_leave(&v) != TSR_SUCCESS && made) ALWAYS(&v, "free", cuMemFree_v2, *memory);
    return v.status;
}

tsr_status tsri_cuda_deallocate(tsr_handle h, const char *routine, void *memory) {
    visit v = tsri_visit(h, routine, NO_KERNELS);
    TRY(&v, "wait for the stream", cuStreamSynchronize, v.gpu->stream);
    if (v.in_context) ALWAYS(&v, "free", cuMemFree_v2, memory);
    return tsri_leave(&v);
}

tsr_status tsri_cuda_upload(tsr_handle h, const char *routine, void *to, const void *from,
                            size_t bytes) {
    visit v = tsri_visit(h, routine, NO_KERNELS);
    TRY(&v, "copy to the device", cuMemcpyHtoDAsync_v2, to, from, bytes, v.gpu->stream);
    TRY(&v, "wait for the copy", cuStreamSynchronize, v.gpu->stream);
    return tsri_leave(&v);
}

tsr_status tsri_cuda_download(tsr_handle h, const char *routine, void *to, const void *from,
                              size_t bytes) {
    visit v = tsri_visit(h, routine, NO_KERNELS);
    TRY(&v, "copy from the device", cuMemcpyDtoHAsync_v2, to, from, bytes, v.gpu->stream);
    TRY(&v, "wait for the copy", cuStreamSynchronize, v.gpu->stream);
    return tsri_leave(&v);
}

tsr_status tsri_cuda_synchronize(tsr_handle h, const char *routine) {
    visit v = tsri_visit(h, routine, NO_KERNELS);
    TRY(&v, "wait for the stream", cuStreamSynchronize, v.gpu->stream);
    return tsri_leave(&v);
}
