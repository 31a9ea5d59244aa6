#include "target.h"

#include <string.h>

/* An odd multiple, which varies with the size. */
int64_t skew_of(const struct upload *upload, int64_t unit) {
    return upload->placement == ASKEW ? (upload->size / unit % 16 | 1) * unit : 0;
}

static struct block upload_guarded(const struct upload *upload) {
    const int64_t skew = skew_of(upload, real_bytes(upload->type));
    struct block block = {.room = room_allocate(skew + upload->size, upload->reach)};
    block.data = place_in_room(block.room, upload->placement, upload->size, skew);
    memcpy(block.data, upload->bytes, upload->size);
    if (!upload->writable) room_make_read_only(block.room);
    return block;
}

static void download(const struct block *block, char *to, int64_t size) {
    memcpy(to, block->data, size);
}

static void release(const struct block *block) { room_free(block->room); }

const struct target host_target = {.is_cpu = true,
                                   .upload = upload_guarded,
                                   .download = download,
                                   .release = release,
                                   .run = call_library};
