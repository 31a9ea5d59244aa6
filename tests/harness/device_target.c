/* The harness's target for a CUDA handle. It uses the public interface alone, so it is the same on
 * a GPU as on the stand-in driver. */
#include "must.h"
#include "target.h"

#include <string.h>

enum { WORKSPACE_ALIGNMENT = 16 };

static char *device_memory(tsr_handle handle, size_t bytes) {
    void *memory = NULL;
    must_succeed(tsr_malloc(handle, &memory, bytes));
    return memory;
}

/* The whole array of the matrix that is on the device, which is the first operand to go there. */
static struct {
    uintptr_t start, end;
    int64_t reach;
} matrix;

static bool meets_matrix(const char *start, int64_t size) {
    return (uintptr_t)start < matrix.end && (uintptr_t)start + size > matrix.start;
}

/* An operand starts or ends where its allocation does, which is where the stand-in driver and
 * compute-sanitizer watch, unless that would put it into the unused part of the matrix's array. */
static struct block upload_to_device(const struct upload *upload) {
    const int64_t skew = skew_of(upload, element_bytes(upload->type));
    struct block block = {.handle = upload->handle};
    block.allocation = device_memory(block.handle, skew + upload->size);
    block.data = (char *)block.allocation + skew;
    if (upload->reach) {
        matrix.start = (uintptr_t)block.data - upload->reach;
        matrix.end = (uintptr_t)block.data + upload->size + upload->reach;
        matrix.reach = upload->reach;
    } else if (meets_matrix(block.data, upload->size)) {
        must_succeed(tsr_free(block.handle, block.allocation));
        block.allocation = device_memory(block.handle, skew + upload->size + 2 * matrix.reach);
        block.data = (char *)block.allocation + matrix.reach + skew;
    }
    must_succeed(tsr_upload(block.handle, block.data, upload->bytes, upload->size));
    return block;
}

static void download(const struct block *block, char *to, int64_t size) {
    must_succeed(tsr_download(block->handle, to, block->data, size));
}

static void release(const struct block *block) {
    must_succeed(tsr_free(block->handle, block->allocation));
    matrix.start = matrix.end = 0;
}

/* Fresh, no larger than the query says and no more aligned than it must be. Returns its memory. */
static char *give_workspace(const struct call *call) {
    size_t bytes = 0;
    must_succeed(tsr_begin_workspace_query(call->handle));
    must_succeed(call_library(call));
    must_succeed(tsr_end_workspace_query(call->handle, &bytes));
    char *memory = device_memory(call->handle, WORKSPACE_ALIGNMENT + bytes);
    must_succeed(tsr_set_workspace(call->handle, memory + WORKSPACE_ALIGNMENT, bytes));
    return memory;
}

static tsr_status run_on_device(const struct call *given) {
    struct call call = *given;
    const int64_t element = element_bytes(call.type);
    struct scalars on_host;
    char *scalars = (char *)on_host.storage;
    memcpy(scalars, call.alpha, element);
    memcpy(scalars + element, call.beta, element);
    char *on_device = call.device_scalars ? device_memory(call.handle, 2 * element) : NULL;
    if (on_device) must_succeed(tsr_upload(call.handle, on_device, scalars, 2 * element));
    call.alpha = on_device ? on_device : scalars;
    call.beta = (const char *)call.alpha + element;
    must_succeed(tsr_set_pointer_mode(call.handle,
                                      on_device ? TSR_POINTER_MODE_DEVICE : TSR_POINTER_MODE_HOST));
    char *workspace = call.given_workspace ? give_workspace(&call) : NULL;

    tsr_status status = call_library(&call);
    memset(&on_host, 0xff, sizeof on_host); /* they must have been read by now */
    if (status == TSR_SUCCESS) status = tsr_synchronize(call.handle);

    must_succeed(tsr_set_workspace(call.handle, NULL, 0));
    must_succeed(tsr_free(call.handle, workspace));
    must_succeed(tsr_free(call.handle, on_device));
    return status;
}

struct target device_target(tsr_handle handle) {
    return (struct target){.handle = handle,
                           .upload = upload_to_device,
                           .download = download,
                           .release = release,
                           .run = run_on_device};
}
