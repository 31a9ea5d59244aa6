#include "pool.h"

#include <stdbool.h>
#include <stdio.h>

/* Sizes are powers of two. Larger operands are few, and many processes share the device's memory,
 * so those are not kept. A case holds about ten blocks at most. */
enum { SMALLEST_BYTES = 4 << 10, LARGEST_BYTES = 8 << 20, MOST_BLOCKS = 256 };

static struct pooled_block {
    void *memory;
    size_t bytes;
    bool is_lent;
} blocks[MOST_BLOCKS];
static int block_count;
static long loans;
static bool is_open;

__typeof__(tsr_malloc) __real_tsr_malloc, __wrap_tsr_malloc;
__typeof__(tsr_free) __real_tsr_free, __wrap_tsr_free;

static struct pooled_block *find_idle_block(size_t bytes) {
    for (struct pooled_block *block = blocks; block < blocks + block_count; block++)
        if (!block->is_lent && block->bytes == bytes) return block;
    return NULL;
}

tsr_status __wrap_tsr_malloc(tsr_handle h, void **memory, size_t bytes) {
    if (!is_open || !h || bytes == 0 || bytes > LARGEST_BYTES)
        return __real_tsr_malloc(h, memory, bytes);
    size_t rounded = SMALLEST_BYTES;
    while (rounded < bytes) rounded *= 2;

    struct pooled_block *block = find_idle_block(rounded);
    if (!block) {
        if (block_count == MOST_BLOCKS) return __real_tsr_malloc(h, memory, bytes);
        block = &blocks[block_count];
        const tsr_status status = __real_tsr_malloc(h, &block->memory, rounded);
        if (status != TSR_SUCCESS) return status;
        block->bytes = rounded;
        block_count++;
    }
    block->is_lent = true;
    loans++;
    *memory = block->memory;
    return TSR_SUCCESS;
}

tsr_status __wrap_tsr_free(tsr_handle h, void *memory) {
    for (struct pooled_block *block = blocks; block < blocks + block_count; block++) {
        if (block->memory != memory) continue;
        block->is_lent = false;
        return TSR_SUCCESS;
    }
    return __real_tsr_free(h, memory);
}

void open_pool(void) { is_open = true; }

tsr_status close_pool(tsr_handle handle) {
    if (is_open) fprintf(stderr, "%d pooled blocks served %ld allocations\n", block_count, loans);
    is_open = false;
    tsr_status status = TSR_SUCCESS;
    while (block_count > 0 && status == TSR_SUCCESS)
        status = __real_tsr_free(handle, blocks[--block_count].memory);
    return status;
}
