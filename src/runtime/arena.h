/* Scratch memory. Each thread has an arena, from which it takes pieces and releases them in the
 * opposite order, as on a stack. So a routine may hold a piece while it calls another routine, and
 * other threads may use the piece meanwhile. The memory stays mapped for the thread's next call.
 *
 *     chunks[0]                      chunks[1], the top        chunks[2]
 *     | piece | piece | too small |  | piece |  free       |   | kept from an earlier call |
 */
#pragma once

#include <stddef.h>

/* Each piece that does not fit beside the one before starts a chunk. */
enum { MOST_CHUNKS = 16 };

typedef struct {
    char *start;
    size_t bytes, used;
} arena_chunk;

/* An arena that is all zeros is empty. */
typedef struct {
    arena_chunk chunks[MOST_CHUNKS];
    int top;
} arena;

/* The calling thread's arena, or null if there is no memory for one. */
arena *tsri_own_arena(void);

/* A piece that starts on a page and has arbitrary contents. It is null if the memory cannot be had,
 * or if the arena is null. Every caller has a slower way to the same bits for that case. */
void *tsri_take(arena *from, size_t bytes);

/* A piece is also a mark: this releases it and all that were taken after it. It may be null. */
void tsri_release(arena *to, void *mark);

/* Gives all of an arena's memory back to the system. */
void tsri_unmap_arena(arena *unused);
