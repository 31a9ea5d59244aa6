/* A module's __shared__ variables, told apart by the gaps that AddressSanitizer puts after each. */
#include "internal.h"

#include <sanitizer/asan_interface.h>
#include <string.h>

void find_shared_variables(struct shared_memory *shared, char *start, char *end) {
    shared->count = 0;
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

void poison_shared_memory(const struct shared_memory *shared) {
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
