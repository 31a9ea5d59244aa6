/* Host memory between unreadable pages, so that a stray access crashes at once.
 *
 *   | guard |              room              | guard |
 *            AT_START....
 *                ASKEW....
 *                                  ....AT_END
 */
#pragma once

#include <stdint.h>

enum placement {
    AT_START, /* right after an unreadable page */
    AT_END,   /* right before one */
    ASKEW,    /* with the least alignment that the target allows */
    PLACEMENTS
};

enum access { NO_ACCESS, READ_ONLY, READ_WRITE };

/* Both sizes are whole pages. */
struct room {
    char *start;
    int64_t bytes, guard;
};

int64_t page_bytes(void);

/* A room of at least so many bytes, open for writing, with at least `guard` unreadable bytes on
 * each side. It holds whatever its last user left. Ends the process if there is no memory. */
struct room room_allocate(int64_t bytes, int64_t guard);
/* Closes such a room to stores, until it is freed. */
void room_make_read_only(struct room room);

/* A room of zeros that may be far larger than memory, since only pages that are written take any.
 * Its start is null if the system refuses. */
struct room sparse_room_allocate(int64_t bytes, enum access access);
/* Applies to every page of a sparse room that these bytes touch. */
void set_access(void *start, int64_t bytes, enum access access);

/* Frees either kind. Small rooms are kept for their thread's next calls, since to map one takes
 * longer than most cases. */
void room_free(struct room room);

/* Where an operand of this size starts. ASKEW puts it `skew` bytes into the room. */
char *place_in_room(struct room room, enum placement placement, int64_t size, int64_t skew);
