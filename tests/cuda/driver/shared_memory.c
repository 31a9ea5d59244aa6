/* Shared memory: a launch's dynamic bytes, and its module's __shared__ variables, which are told
 * apart by the gaps that AddressSanitizer puts after each. */
#include "internal.h"
#include "models/cuda/instructions/launches.cuh"

#include <sanitizer/asan_interface.h>
#include <string.h>

enum { GUARD_BYTES = 1024 };

static _Alignas(GUARD_BYTES) char dynamic_room[GUARD_BYTES + MOST_SHARED_BYTES + GUARD_BYTES];

static struct {
    const struct shared_memory *declared;
    size_t dynamic_bytes;
} provided;

void find_shared_variables(struct shared_memory *shared, char *start, char *end) {
    *shared = (struct shared_memory){.start = start, .end = end};
    while (start < end) {
        char *gap = __asan_region_is_poisoned(start, end - start);
        if (!gap) device_fault("the sanitizer does not guard shared memory");
        if (shared->count == sizeof shared->variables / sizeof *shared->variables)
            device_fault("too many shared variables");
        shared->variables[shared->count].start = start;
        shared->variables[shared->count++].bytes = gap - start;
        for (start = gap; start < end && __asan_address_is_poisoned(start);) start++;
    }
}

void *dynamic_shared_memory(void) { return dynamic_room + GUARD_BYTES; }

void provide_shared_memory(const struct shared_memory *shared, size_t dynamic_bytes) {
    provided.declared = shared;
    provided.dynamic_bytes = dynamic_bytes;
    __asan_poison_memory_region(dynamic_room, sizeof dynamic_room);
    __asan_unpoison_memory_region(dynamic_shared_memory(), dynamic_bytes);
}

bool is_shared(const void *address) {
    const uintptr_t at = (uintptr_t)address;
    return at - (uintptr_t)dynamic_room < sizeof dynamic_room ||
           (at >= (uintptr_t)provided.declared->start && at < (uintptr_t)provided.declared->end);
}

void poison_shared_memory(void) {
    const struct shared_memory *shared = provided.declared;
    memset(dynamic_shared_memory(), POISON, provided.dynamic_bytes);
    for (int i = 0; i < shared->count; i++)
        memset(shared->variables[i].start, POISON, shared->variables[i].bytes);
}

size_t shared_memory_used(const struct shared_memory *shared) {
    size_t used = 0;
    for (int i = 0; i < shared->count; i++) {
        const unsigned char *start = (unsigned char *)shared->variables[i].start;
        const size_t bytes = shared->variables[i].bytes;
        if (bytes && (*start != POISON || memcmp(start, start + 1, bytes - 1) != 0)) used += bytes;
    }
    return used;
}
