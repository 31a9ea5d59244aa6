/* Shared memory: a launch's dynamic bytes, and its module's __shared__ variables, which are told
 * apart by the gaps that AddressSanitizer puts after each. */
#include "internal.h"
#include "models/cuda/instructions/launches.cuh"

#include <sanitizer/asan_interface.h>
#include <string.h>

enum { GUARD_BYTES = 1024 };

static _Alignas(GUARD_BYTES) char dynamic_room[2][GUARD_BYTES + MOST_SHARED_BYTES + GUARD_BYTES];

static struct {
    const struct shared_memory *declared;
    size_t dynamic_bytes;
    int blocks;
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

static char *dynamic_memory_of(int block) { return dynamic_room[block] + GUARD_BYTES; }

void *dynamic_shared_memory(void) { return dynamic_memory_of(block_in_pair()); }

unsigned shared_address(const void *pointer) {
    return (uintptr_t)pointer - (uintptr_t)dynamic_shared_memory();
}

const char *own_dynamic_memory(size_t *bytes) {
    *bytes = provided.dynamic_bytes;
    return dynamic_shared_memory();
}

void *in_block_of_pair(const void *own, size_t bytes, int block, const char *place) {
    if (!is_shared(own) || shared_address(own) + bytes > provided.dynamic_bytes)
        device_fault("the instruction at %s reaches outside dynamic shared memory", place);
    if (!is_block_running(block))
        device_fault("the instruction at %s reaches a block that is not running", place);
    return dynamic_memory_of(block) + shared_address(own);
}

void provide_shared_memory(const struct shared_memory *shared, size_t dynamic_bytes, int blocks) {
    provided.declared = shared;
    provided.dynamic_bytes = dynamic_bytes;
    provided.blocks = blocks;
    __asan_poison_memory_region(dynamic_room, sizeof dynamic_room);
    for (int block = 0; block < blocks; block++)
        __asan_unpoison_memory_region(dynamic_memory_of(block), dynamic_bytes);
}

bool is_shared(const void *address) {
    const uintptr_t at = (uintptr_t)address;
    return at - (uintptr_t)dynamic_room < sizeof dynamic_room ||
           (at >= (uintptr_t)provided.declared->start && at < (uintptr_t)provided.declared->end);
}

void poison_shared_memory(void) {
    const struct shared_memory *shared = provided.declared;
    for (int block = 0; block < provided.blocks; block++)
        memset(dynamic_memory_of(block), POISON, provided.dynamic_bytes);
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
