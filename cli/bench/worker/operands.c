#include "operands.h"

#include "bench/gpu/device.h"
#include "worker.h"

#include <assert.h>
#include <math.h>
#include <string.h>

/* As the driver aligns an allocation. */
enum { DEVICE_ALIGNMENT = 256 };
/* L2 does not always evict its oldest line, so merely filling it would leave much behind. */
enum { CACHES_TO_FILL = 4, MOST_COPIES = 4096 };
/* Twice what a case takes: two sets of operands on the host and on a GPU, or a batch's groups. */
enum { MAX_BLOCKS = 64 };

static struct block {
    void *memory;
    bool on_device;
} blocks[MAX_BLOCKS];
static int block_count;

static void *keep(void *memory, bool on_device) {
    assert(block_count < MAX_BLOCKS);
    blocks[block_count++] = (struct block){memory, on_device};
    return memory;
}

void *allocate(size_t bytes) {
    void *memory;
    if (posix_memalign(&memory, CACHE_LINE, bytes) != 0)
        give_up(OUTCOME_FAILED, "no memory on the host");
    return keep(memory, false);
}

static void *allocate_on_device(size_t bytes) {
    void *memory = NULL;
    require_success(tsr_malloc(device.handle, &memory, bytes));
    return keep(memory, true);
}

void release_memory(void) {
    while (block_count > 0) {
        const struct block *block = &blocks[--block_count];
        if (block->on_device)
            require_success(tsr_free(device.handle, block->memory));
        else
            free(block->memory);
    }
}

struct array new_input(size_t bytes, size_t host_bytes) {
    assert(host_bytes > 0 && host_bytes <= bytes);
    return (struct array){.bytes = bytes, .host_bytes = host_bytes, .host = allocate(host_bytes)};
}

struct array new_output(size_t bytes) {
    struct array array = new_input(bytes, bytes);
    array.is_output = true;
    return array;
}

typedef void copier(void *to, const void *from, size_t bytes);

static void copy_on_host(void *to, const void *from, size_t bytes) { memcpy(to, from, bytes); }

void copy_memory(void *to, const void *from, size_t bytes) {
    if (has_device())
        copy_on_device(to, from, bytes);
    else
        memcpy(to, from, bytes);
}

static void repeat_by(copier *copy, char *array, size_t start_bytes, size_t bytes) {
    for (size_t done = start_bytes; done < bytes; done *= 2)
        copy(array + done, array, done < bytes - done ? done : bytes - done);
}

void repeat_start(char *array, size_t start_bytes, size_t bytes) {
    repeat_by(copy_on_host, array, start_bytes, bytes);
}

/* The distance between an array's copies on the device. */
static size_t pitch_of(const struct array *array) {
    return (array->bytes + DEVICE_ALIGNMENT - 1) / DEVICE_ALIGNMENT * DEVICE_ALIGNMENT;
}

static size_t count_copies(const struct cost *cost) {
    double wanted = ceil(CACHES_TO_FILL * (double)device.l2_bytes / cost->bytes_read);
    double affordable = (double)device.memory_bytes / 2 / cost->bytes_allocated;
    return (size_t)fmax(1, fmin(wanted, fmin(affordable, MOST_COPIES)));
}

void make_copies(struct operands *operands) {
    operands->copies = has_device() ? count_copies(&operands->problem.cost) : 1;
    if (!has_device()) return;
    for (int i = 0; i < MAX_ARRAYS; i++) {
        struct array *array = &operands->arrays[i];
        if (!array->host) continue;
        size_t pitch = pitch_of(array);
        array->device = allocate_on_device(operands->copies * pitch);
        if (array->is_output) continue;
        require_success(tsr_upload(device.handle, array->device, array->host, array->host_bytes));
        repeat_by(copy_on_device, array->device, array->host_bytes, pitch);
        repeat_by(copy_on_device, array->device, pitch, operands->copies * pitch);
    }
}

static char *address_of(const struct array *array, size_t copy) {
    return array->device ? array->device + copy * pitch_of(array) : array->host;
}

struct addresses host_addresses(const struct operands *operands) {
    struct addresses at;
    for (int i = 0; i < MAX_ARRAYS; i++) at.of[i] = operands->arrays[i].host;
    return at;
}

struct addresses next_copy(struct operands *operands) {
    struct addresses at;
    for (int i = 0; i < MAX_ARRAYS; i++)
        at.of[i] = address_of(&operands->arrays[i], operands->next);
    operands->next = (operands->next + 1) % operands->copies;
    return at;
}

void restore_outputs(const struct operands *operands) {
    for (int i = 0; i < MAX_ARRAYS; i++) {
        const struct array *output = &operands->arrays[i];
        const struct array *initial = output->initial;
        if (!initial) continue;
        assert(initial->bytes == output->bytes);
        if (has_device()) {
            copy_on_device(output->device, initial->device, operands->copies * pitch_of(output));
        } else {
            memcpy(output->host, initial->host, initial->host_bytes);
            repeat_start(output->host, initial->host_bytes, output->bytes);
        }
    }
}

/* The last copy, which is right only if the copying was. */
static size_t checked_copy(const struct operands *operands) { return operands->copies - 1; }

void set_up_outputs(struct operands *operands) {
    operands->next = checked_copy(operands);
    restore_outputs(operands);
    for (int i = 0; i < MAX_ARRAYS; i++) {
        const struct array *array = &operands->arrays[i];
        if (!array->is_output || array->initial) continue;
        memset(array->host, 0xFF, array->bytes);
        if (has_device())
            require_success(tsr_upload(device.handle, address_of(array, operands->next),
                                       array->host, array->bytes));
    }
}

void fetch_outputs(const struct operands *operands) {
    for (int i = 0; i < MAX_ARRAYS; i++) {
        const struct array *array = &operands->arrays[i];
        if (array->is_output && has_device())
            require_success(tsr_download(device.handle, array->host,
                                         address_of(array, checked_copy(operands)), array->bytes));
    }
}
