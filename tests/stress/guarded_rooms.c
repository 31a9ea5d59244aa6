#include "guarded_rooms.h"

#include "behaviour/process.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { ROOM = 4 << 20, GUARD = 16 << 20 };

static struct room {
    char *start;
    char *data; /* null while the room is free */
    struct upload upload;
} rooms[ROLES];

static struct block move_in(const struct upload *upload) {
    struct room *room = rooms;
    while (room->data) room++;
    const int64_t real = real_bytes(upload->type);
    const int64_t skew = upload->placement == ASKEW ? (upload->size / real % 16 | 1) * real : 0;
    REQUIRE(skew + upload->size <= ROOM);
    room->upload = *upload;
    room->data = room->start + (upload->placement == AT_END ? ROOM - upload->size : skew);
    memcpy(room->data, upload->bytes, upload->size);
    return (struct block){.data = room->data, .allocation = room};
}

static bool is_untouched(const struct room *room) {
    return !room->data || memcmp(room->data, room->upload.bytes, room->upload.size) == 0;
}

static void move_out(const struct block *block) {
    struct room *room = block->allocation;
    if (!room->upload.writable && !is_untouched(room)) {
        fputs("FAILED: an input was written\n", stderr);
        abort();
    }
    room->data = NULL;
}

bool rooms_are_untouched(void) {
    for (const struct room *room = rooms; room < rooms + ROLES; room++)
        if (!is_untouched(room)) return false;
    return true;
}

struct target guarded_rooms_target(void) {
    for (struct room *room = rooms; room < rooms + ROLES; room++) {
        char *all = mmap(NULL, ROOM + 2 * GUARD, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        REQUIRE(all != MAP_FAILED && mprotect(all + GUARD, ROOM, PROT_READ | PROT_WRITE) == 0);
        room->start = all + GUARD;
    }
    struct target target = host_target;
    target.upload = move_in;
    target.release = move_out;
    return target;
}
