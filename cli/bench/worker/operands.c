#include "operands.h"

#include "bench/gpu/device.h"
#include "worker.h"

#include <assert.h>
#include <malloc.h>
#include <math.h>
#include <string.h>

/* As the driver aligns an allocation. */
enum { DEVICE_ALIGNMENT = 256 };
/* A GPU repeats so much of a uniform array much sooner than the host could send the rest. */
enum { SEED_BYTES = 1 << 20 };
/* L2 does not always evict its oldest line, so merely filling it would leave much behind. */
enum { CACHES_TO_FILL = 4, MOST_COPIES = 4096 };
/* A case takes at most 16 for each library, as for a batch's groups, and two sets of operands on
 * the host and on a GPU. */
enum { MAX_BLOCKS = 16 * (MAX_PEERS + 1) + 4 * MAX_ARRAYS };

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

void keep_freed_memory(void) {
#ifdef M_MMAP_MAX
    mallopt(M_MMAP_MAX, 0);
    mallopt(M_TRIM_THRESHOLD, -1);
#endif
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

struct array new_list(const struct array *listed, size_t members) {
    struct array list = new_input(members * sizeof(char *), members * sizeof(char *));
    list.listed = listed;
    return list;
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

void copy_repeating(const struct array *to, const struct array *from) {
    memcpy(to->host, from->host, from->host_bytes);
    repeat_start(to->host, from->host_bytes, to->bytes);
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

static char *address_of(const struct array *array, size_t copy) {
    return array->device ? array->device + copy * pitch_of(array) : array->host;
}

/* Sends the start of an array to one of its copies on the device, and repeats it there. */
static void upload(const struct array *array, size_t start_bytes, size_t copy) {
    require_success(tsr_upload(device.handle, address_of(array, copy), array->host, start_bytes));
    repeat_by(copy_on_device, address_of(array, copy), start_bytes, pitch_of(array));
}

static void fill_list(const struct array *list, size_t copy) {
    size_t members = list->bytes / sizeof(char *);
    char **starts = (char **)list->host;
    for (size_t i = 0; i < members; i++)
        starts[i] = address_of(list->listed, copy) + i * (list->listed->bytes / members);
    if (has_device()) upload(list, list->bytes, copy);
}

static void send_to_device(struct array *array, size_t copies) {
    size_t pitch = pitch_of(array);
    array->device = allocate_on_device(copies * pitch);
    if (array->is_output || array->listed) return;
    upload(array, array->host_bytes, 0);
    repeat_by(copy_on_device, array->device, pitch, copies * pitch);
}

/* A list comes after the array that it points into. */
void make_copies(struct operands *operands) {
    operands->copies = has_device() ? count_copies(&operands->problem.cost) : 1;
    for (int i = 0; i < MAX_ARRAYS; i++) {
        struct array *array = &operands->arrays[i];
        if (!array->host) continue;
        if (has_device()) send_to_device(array, operands->copies);
        for (size_t copy = 0; array->listed && copy < operands->copies; copy++)
            fill_list(array, copy);
    }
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
        if (has_device())
            copy_on_device(output->device, initial->device, operands->copies * pitch_of(output));
        else
            copy_repeating(output, initial);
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
        size_t bytes = has_device() && array->bytes > SEED_BYTES ? SEED_BYTES : array->bytes;
        memset(array->host, 0xFF, bytes);
        if (has_device()) upload(array, bytes, operands->next);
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
