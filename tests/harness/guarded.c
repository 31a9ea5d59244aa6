#include "guarded.h"

#include "must.h"

#include <stdbool.h>
#include <sys/mman.h>
#include <unistd.h>

enum { KEPT_ROOMS = 24, LARGEST_KEPT_BYTES = 128 << 10 };

/* The rooms that a thread has mapped and will use again. Each thread has its own, so that none
 * takes a lock, which a forked child might inherit in its locked state. */
static _Thread_local struct kept_room {
    struct room room;
    bool is_lent, is_read_only;
    int64_t last_loan;
} kept[KEPT_ROOMS];
static _Thread_local int64_t loans;

int64_t page_bytes(void) { return sysconf(_SC_PAGESIZE); }

static int64_t whole_pages(int64_t bytes) {
    const int64_t page = page_bytes();
    return (bytes + page - 1) / page * page;
}

static int protect(void *start, int64_t bytes, enum access access) {
    static const int protections[] = {
        [NO_ACCESS] = PROT_NONE, [READ_ONLY] = PROT_READ, [READ_WRITE] = PROT_READ | PROT_WRITE};
    const int64_t lead = (int64_t)((uintptr_t)start % page_bytes());
    return bytes ? mprotect((char *)start - lead, lead + bytes, protections[access]) : 0;
}

void set_access(void *start, int64_t bytes, enum access access) {
    if (protect(start, bytes, access) != 0) give_up("mprotect");
}

/* Address space alone, all of it unreadable. */
static struct room reserve(int64_t bytes, int64_t guard) {
    char *all = mmap(NULL, bytes + 2 * guard, PROT_NONE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (all == MAP_FAILED) return (struct room){0};
    return (struct room){.start = all + guard, .bytes = bytes, .guard = guard};
}

static void unmap(struct room room) {
    if (room.start) munmap(room.start - room.guard, room.bytes + 2 * room.guard);
}

/* Every page is about to be written, and one request for them all is quicker than a fault each. */
static struct room map_room(int64_t bytes, int64_t guard) {
    const struct room room = reserve(bytes, guard);
    if (!room.start) give_up("mmap");
    const int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED | MAP_POPULATE;
    if (bytes && mmap(room.start, bytes, PROT_READ | PROT_WRITE, flags, -1, 0) == MAP_FAILED)
        give_up("mmap");
    return room;
}

/* An idle room of this size, or else the one that has been idle longest, or null. */
static struct kept_room *choose_idle_room(int64_t bytes, int64_t guard) {
    struct kept_room *oldest = NULL;
    for (struct kept_room *k = kept; k < kept + KEPT_ROOMS; k++) {
        if (k->is_lent) continue;
        if (k->room.bytes == bytes && k->room.guard >= guard) return k;
        if (!oldest || k->last_loan < oldest->last_loan) oldest = k;
    }
    return oldest;
}

struct room room_allocate(int64_t bytes, int64_t guard) {
    bytes = whole_pages(bytes);
    guard = whole_pages(guard + 1);
    struct kept_room *k = bytes <= LARGEST_KEPT_BYTES ? choose_idle_room(bytes, guard) : NULL;
    if (!k) return map_room(bytes, guard);
    if (k->room.bytes != bytes || k->room.guard < guard) {
        unmap(k->room);
        k->room = map_room(bytes, guard);
    } else if (k->is_read_only) {
        set_access(k->room.start, bytes, READ_WRITE);
    }
    k->is_lent = true;
    k->is_read_only = false;
    k->last_loan = ++loans;
    return k->room;
}

static struct kept_room *find_kept(struct room room) {
    for (struct kept_room *k = kept; k < kept + KEPT_ROOMS; k++)
        if (k->room.start == room.start) return k;
    return NULL;
}

void room_make_read_only(struct room room) {
    set_access(room.start, room.bytes, READ_ONLY);
    struct kept_room *k = find_kept(room);
    if (k) k->is_read_only = true;
}

void room_free(struct room room) {
    struct kept_room *k = find_kept(room);
    if (k)
        k->is_lent = false;
    else
        unmap(room);
}

struct room sparse_room_allocate(int64_t bytes, enum access access) {
    const struct room room = reserve(whole_pages(bytes), page_bytes());
    if (!room.start || protect(room.start, room.bytes, access) == 0) return room;
    unmap(room);
    return (struct room){0};
}

char *place_in_room(struct room room, enum placement placement, int64_t size, int64_t skew) {
    if (placement == AT_END) return room.start + room.bytes - size;
    return placement == ASKEW ? room.start + skew : room.start;
}
