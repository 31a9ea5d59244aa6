/* Device memory. Each allocation is a mapping between unreadable pages, and is itself unreadable
 * except to kernels and copies. AddressSanitizer guards the rest of its last page. */
#include "internal.h"

#include <sanitizer/asan_interface.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* Past MOST_POISONED an allocation stays sparse, so that it can be larger than the host's memory.
 */
enum { GUARD = 1 << 20, MOST_POISONED = 1 << 30 };

static struct allocation {
    char *start;
    size_t bytes, mapped;
    CUcontext context;
    struct allocation *next;
} * allocations;

static bool all_open, exposed_to_host;

static void set_access(const struct allocation *a, bool open) {
    if (mprotect(a->start, a->mapped, open ? PROT_READ | PROT_WRITE : PROT_NONE) != 0)
        give_up("mprotect");
}

bool open_device_memory(bool open) {
    const bool was_open = all_open;
    open |= exposed_to_host;
    for (const struct allocation *a = allocations; a && open != was_open; a = a->next)
        set_access(a, open);
    all_open = open;
    return was_open;
}

void stand_in_expose_memory(bool exposed) {
    exposed_to_host = exposed;
    open_device_memory(exposed);
}

CUresult cuMemAlloc_v2(void **memory, size_t bytes) {
    RETURN_IF_FAILED(begin_call(__func__));
    RETURN_IF_FAILED(require_context());
    RETURN_IF_FAILED(forbid_in_capture());
    if (bytes == 0) return CUDA_ERROR_INVALID_VALUE;
    if (bytes > stand_in_machine()->largest_allocation) return CUDA_ERROR_OUT_OF_MEMORY;
    const size_t page = sysconf(_SC_PAGESIZE), mapped = (bytes + page - 1) / page * page;
    char *mapping = mmap(NULL, mapped + 2 * GUARD, PROT_NONE,
                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (mapping == MAP_FAILED) return CUDA_ERROR_OUT_OF_MEMORY;
    if (mprotect(mapping + GUARD, mapped, PROT_READ | PROT_WRITE) != 0) {
        munmap(mapping, mapped + 2 * GUARD);
        return CUDA_ERROR_OUT_OF_MEMORY;
    }
    if (bytes > MOST_POISONED) madvise(mapping, mapped + 2 * GUARD, MADV_NOHUGEPAGE);

    struct allocation *a = must_allocate(1, sizeof *a);
    *a = (struct allocation){mapping + GUARD, bytes, mapped, stand_in_current_context(),
                             allocations};
    allocations = a;
    if (bytes <= MOST_POISONED) memset(a->start, POISON, bytes);
    __asan_poison_memory_region(a->start + bytes, mapped - bytes);
    set_access(a, all_open);
    count_resource(1);
    *memory = a->start;
    return CUDA_SUCCESS;
}

CUresult cuMemFree_v2(void *memory) {
    const CUresult result = begin_call(__func__);
    RETURN_IF_FAILED(require_context());
    RETURN_IF_FAILED(forbid_in_capture());
    struct allocation **link = &allocations;
    while (*link && (*link)->start != memory) link = &(*link)->next;
    struct allocation *a = *link;
    if (!a) return CUDA_ERROR_INVALID_VALUE;
    RETURN_IF_FAILED(require_owner(a->context));
    finish_all_streams();
    __asan_unpoison_memory_region(a->start + a->bytes, a->mapped - a->bytes);
    munmap(a->start - GUARD, a->mapped + 2 * GUARD);
    *link = a->next;
    free(a);
    count_resource(-1);
    return result;
}

static const struct allocation *holder_of(const void *start, size_t bytes) {
    for (const struct allocation *a = allocations; a; a = a->next) {
        const size_t offset = (uintptr_t)start - (uintptr_t)a->start;
        if (offset < a->bytes && bytes <= a->bytes - offset) return a;
    }
    return NULL;
}

struct copy {
    void *to;
    const void *from;
    size_t bytes;
    const struct allocation *allocation;
};

static void run_copy(const void *data) {
    const struct copy *copy = data;
    if (!all_open) set_access(copy->allocation, true);
    memcpy(copy->to, copy->from, copy->bytes);
    if (!all_open) set_access(copy->allocation, false);
}

/* Host memory counts as pinned, the harder case: it is not touched until the copy runs. */
static CUresult queue_copy(struct copy copy, const void *host, CUstream stream) {
    RETURN_IF_FAILED(require_context());
    if (!copy.allocation || holder_of(host, 1)) return CUDA_ERROR_INVALID_VALUE;
    return enqueue(stream, run_copy, &copy, sizeof copy);
}

CUresult cuMemcpyHtoDAsync_v2(void *to, const void *from, size_t bytes, CUstream stream) {
    RETURN_IF_FAILED(begin_call(__func__));
    return queue_copy((struct copy){to, from, bytes, holder_of(to, bytes)}, from, stream);
}

CUresult cuMemcpyDtoHAsync_v2(void *to, const void *from, size_t bytes, CUstream stream) {
    RETURN_IF_FAILED(begin_call(__func__));
    return queue_copy((struct copy){to, from, bytes, holder_of(from, bytes)}, to, stream);
}

static void run_copy_on_device(const void *data) {
    const struct copy *copy = data;
    open_device_memory(true);
    memcpy(copy->to, copy->from, copy->bytes);
}

CUresult cuMemcpyDtoDAsync_v2(void *to, const void *from, size_t bytes, CUstream stream) {
    RETURN_IF_FAILED(begin_call(__func__));
    RETURN_IF_FAILED(require_context());
    if (!holder_of(to, bytes) || !holder_of(from, bytes)) return CUDA_ERROR_INVALID_VALUE;
    if (has_vice("refuses_copies")) return CUDA_ERROR_INVALID_VALUE;
    stand_in_spend(stream, 1e-9 * (double)bytes);
    const struct copy copy = {.to = to, .from = from, .bytes = bytes};
    return enqueue(stream, run_copy_on_device, &copy, sizeof copy);
}
