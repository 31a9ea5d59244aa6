#include "guarded_rooms.h"

#include "behaviour/process.h"

#include <stdio.h>
#include <stdlib.h>

enum { ROOM = 4 << 20, GUARD = 16 << 20 };

static struct lodging {
    struct room room;
    char *data; /* null while the room is free */
    struct upload upload;
} lodgings[ROLES];

static struct block move_in(const struct upload *upload) {
    struct lodging *l = lodgings;
    while (l->data) l++;
    const int64_t skew = skew_of(upload, real_bytes(upload->type));
    REQUIRE(skew + upload->size <= ROOM);
    l->upload = *upload;
    l->data = place_in_room(l->room, upload->placement, upload->size, skew);
    memcpy(l->data, upload->bytes, upload->size);
    return (struct block){.data = l->data, .allocation = l};
}

static bool is_untouched(const struct lodging *l) {
    return !l->data || memcmp(l->data, l->upload.bytes, l->upload.size) == 0;
}

static void move_out(const struct block *block) {
    struct lodging *l = block->allocation;
    if (!l->upload.writable && !is_untouched(l)) {
        fputs("FAILED: an input was written\n", stderr);
        abort();
    }
    l->data = NULL;
}

bool rooms_are_untouched(void) {
    for (int i = 0; i < ROLES; i++)
        if (!is_untouched(&lodgings[i])) return false;
    return true;
}

struct target guarded_rooms_target(void) {
    for (int i = 0; i < ROLES; i++) lodgings[i].room = room_allocate(ROOM, GUARD);
    struct target target = host_target;
    target.upload = move_in;
    target.release = move_out;
    return target;
}
