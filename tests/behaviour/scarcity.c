#include "scarcity.h"

#include "harness/must.h"

#include <errno.h>
#include <pthread.h>
#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>

struct scarcity scarcity;

__typeof__(mmap) __real_mmap, __wrap_mmap;
__typeof__(munmap) __real_munmap, __wrap_munmap;
__typeof__(malloc) __real_malloc, __wrap_malloc;
__typeof__(calloc) __real_calloc, __wrap_calloc;
__typeof__(pthread_create) __real_pthread_create, __wrap_pthread_create;

static bool refuses(enum denial request) {
    if (!(scarcity.denied & request)) return false;
    if (scarcity.spared > 0 && scarcity.spared-- > 0) return false;
    if (scarcity.most_refusals && scarcity.refusals >= scarcity.most_refusals) return false;
    scarcity.refusals++;
    errno = ENOMEM;
    return true;
}

void *__wrap_mmap(void *at, size_t size, int protection, int flags, int file, off_t offset) {
    /* This is the reserve's addresses, which are taken at load, and are no call's scratch. */
    if (flags & MAP_SHARED) return __real_mmap(at, size, protection, flags, file, offset);
    if (refuses(DENY_MAPPINGS)) return MAP_FAILED;
    const int64_t mapped = atomic_fetch_add(&scarcity.mapped, (int64_t)size) + (int64_t)size;
    int64_t most = scarcity.most_mapped;
    while (most < mapped && !atomic_compare_exchange_weak(&scarcity.most_mapped, &most, mapped)) {
    }
    return __real_mmap(at, size, protection, flags, file, offset);
}

int __wrap_munmap(void *at, size_t size) {
    scarcity.mapped -= (int64_t)size;
    return __real_munmap(at, size);
}

void *__wrap_malloc(size_t size) { return refuses(DENY_HEAP) ? NULL : __real_malloc(size); }

void *__wrap_calloc(size_t count, size_t size) {
    return refuses(DENY_HEAP) ? NULL : __real_calloc(count, size);
}

int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                          void *(*start)(void *), void *argument) {
    if (refuses(DENY_THREADS)) return EAGAIN;
    return __real_pthread_create(thread, attributes, start, argument);
}

static struct block upload_to_heap(const struct upload *upload) {
    char *memory = must_allocate(upload->size + 2 * upload->reach, 1);
    memcpy(memory + upload->reach, upload->bytes, upload->size);
    return (struct block){.data = memory + upload->reach, .allocation = memory};
}

static void release_to_heap(const struct block *block) { free(block->allocation); }

static struct {
    int denials;
    const struct call *call;
    tsr_status status;
} pending;

static void make_pending_call(void) {
    scarcity.denied = pending.denials;
    pending.status = call_library(pending.call);
    scarcity.denied = DENY_NOTHING;
}

/* Below the stack lies a guard too large for any frame to step over. */
void run_on_small_stack(void (*function)(void)) {
    enum { STACK = 48 << 10, GUARD = 4 << 20 };
    if (SANITIZED) {
        function();
        return;
    }
    char *memory = __real_mmap(NULL, GUARD + STACK, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED || mprotect(memory + GUARD, STACK, PROT_READ | PROT_WRITE) != 0)
        give_up("a small stack");
    ucontext_t caller, callee;
    getcontext(&callee);
    callee.uc_stack = (stack_t){.ss_sp = memory + GUARD, .ss_size = STACK};
    callee.uc_link = &caller;
    makecontext(&callee, function, 0);
    swapcontext(&caller, &callee);
    __real_munmap(memory, GUARD + STACK);
}

static tsr_status run_frugally(const struct call *call) {
    pending.call = call;
    run_on_small_stack(make_pending_call);
    return pending.status;
}

struct target frugal_target(int denials) {
    pending.denials = denials;
    struct target target = host_target;
    target.upload = upload_to_heap;
    target.release = release_to_heap;
    target.run = run_frugally;
    return target;
}
