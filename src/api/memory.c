/* Memory for any handle, so that a plain C program runs on every back end with no other header. */
#include "runtime/handle.h"
#include "runtime/status.h"

static tsr_status refuse_null(const char *routine, const char *name) {
    return tsri_fail(TSR_INVALID_ARGUMENT, routine, "%s is null, must point to memory", name);
}

/* Calls a member of the handle's back end, in the name of the enclosing function. */
#define RUN_ON_MEMORY(h, operation, ...)                                                           \
    (backend_of(h)->operation ? backend_of(h)->operation(h, __func__, ##__VA_ARGS__)               \
                              : tsri_not_supported(backend_of(h), __func__))

tsr_status tsr_malloc(tsr_handle h, void **memory, size_t bytes) {
    if (!memory)
        return tsri_fail(TSR_INVALID_ARGUMENT, __func__, "memory is null, must point to a pointer");
    void *allocated = NULL;
    tsr_status status = bytes > 0 ? RUN_ON_MEMORY(h, allocate, &allocated, bytes) : TSR_SUCCESS;
    if (status == TSR_SUCCESS) *memory = allocated;
    return status;
}

tsr_status tsr_free(tsr_handle h, void *memory) {
    if (!memory) return TSR_SUCCESS;
    return RUN_ON_MEMORY(h, deallocate, memory);
}

tsr_status tsr_upload(tsr_handle h, void *to, const void *from_host, size_t bytes) {
    if (bytes == 0) return TSR_SUCCESS;
    if (!to) return refuse_null(__func__, "to");
    if (!from_host) return refuse_null(__func__, "from_host");
    return RUN_ON_MEMORY(h, upload, to, from_host, bytes);
}

tsr_status tsr_download(tsr_handle h, void *to_host, const void *from, size_t bytes) {
    if (bytes == 0) return TSR_SUCCESS;
    if (!to_host) return refuse_null(__func__, "to_host");
    if (!from) return refuse_null(__func__, "from");
    return RUN_ON_MEMORY(h, download, to_host, from, bytes);
}

tsr_status tsr_synchronize(tsr_handle h) { return RUN_ON_MEMORY(h, synchronize); }
