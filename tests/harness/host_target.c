#include "must.h"
#include "target.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static int64_t whole_pages(int64_t bytes) {
    const int64_t page = sysconf(_SC_PAGESIZE);
    return (bytes + page - 1) / page * page;
}

static struct block upload_guarded(const struct upload *upload) {
    /* An odd number of reals, which varies with the size. */
    const int64_t real = real_bytes(upload->type);
    const int64_t skew = upload->placement == ASKEW ? (upload->size / real % 16 | 1) * real : 0;
    const int64_t guard = whole_pages(upload->reach + 1), room = whole_pages(upload->size + skew);

    struct block block = {.allocation_size = room + 2 * guard};
    block.allocation = mmap(NULL, block.allocation_size, PROT_NONE,
                            MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (block.allocation == MAP_FAILED) give_up("mmap");
    char *start = (char *)block.allocation + guard;
    if (room && mmap(start, room, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED | MAP_POPULATE, -1, 0) == MAP_FAILED)
        give_up("mmap");
    block.data = upload->placement == AT_END ? start + room - upload->size : start + skew;
    memcpy(block.data, upload->bytes, upload->size);
    if (room && !upload->writable && mprotect(start, room, PROT_READ) != 0) give_up("mprotect");
    return block;
}

static void download(const struct block *block, char *to, int64_t size) {
    memcpy(to, block->data, size);
}

static void release(const struct block *block) {
    munmap(block->allocation, block->allocation_size);
}

const struct target host_target = {.is_cpu = true,
                                   .upload = upload_guarded,
                                   .download = download,
                                   .release = release,
                                   .run = call_library};
