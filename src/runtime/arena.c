#include "runtime/arena.h"

#include "runtime/machine.h"
#include "runtime/thread_state.h"

#include <assert.h>
#include <sys/mman.h>

enum {
    /* A thread that only makes small calls maps this much, once. */
    SMALL_CHUNK_BYTES = 128 << 10,
    /* Other chunks are made of huge pages, on which a packed block spreads evenly over the sets of
     * the L2 cache. */
    HUGE_PAGE_BYTES = 2 << 20,
    /* Between calls a thread keeps no more than this, which is enough for any product. */
    MOST_BYTES_KEPT = 32 << 20,
};

static size_t whole_units(size_t bytes, size_t unit) { return (bytes + unit - 1) / unit * unit; }

static char *map(size_t bytes) {
    void *start = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return start == MAP_FAILED ? NULL : start;
}

/* mmap promises no alignment beyond a page, so this maps more and trims both ends. */
static char *map_huge_pages(size_t bytes) {
    char *start = map(bytes + HUGE_PAGE_BYTES);
    if (!start) return NULL;
    size_t lead = -(uintptr_t)start % HUGE_PAGE_BYTES;
    if (lead) munmap(start, lead);
    munmap(start + lead + bytes, HUGE_PAGE_BYTES - lead);
    madvise(start + lead, bytes, MADV_HUGEPAGE);
    return start + lead;
}

static void unmap(arena_chunk *chunk) {
    if (chunk->start) munmap(chunk->start, chunk->bytes);
    *chunk = (arena_chunk){0};
}

/* Replaces an unused chunk with one of at least this size. Returns false if that fails. */
static bool enlarge(arena_chunk *chunk, size_t bytes, bool is_first) {
    unmap(chunk);
    bool is_small = is_first && bytes <= SMALL_CHUNK_BYTES;
    size_t mapped = is_small ? SMALL_CHUNK_BYTES : whole_units(bytes, HUGE_PAGE_BYTES);
    chunk->start = is_small ? map(mapped) : map_huge_pages(mapped);
    if (chunk->start) chunk->bytes = mapped;
    return chunk->start;
}

arena *tsri_own_arena(void) {
    thread_state *state = tsri_thread_state();
    return state ? &state->scratch : NULL;
}

void *tsri_take(arena *from, size_t bytes) {
    if (!from) return NULL;
    bytes = bytes > 0 ? whole_units(bytes, PAGE_BYTES) : PAGE_BYTES;
    int top = from->top;
    const arena_chunk *current = &from->chunks[top];
    if (current->used > 0 && current->bytes - current->used < bytes) top++;
    if (top == MOST_CHUNKS) return NULL;

    arena_chunk *chunk = &from->chunks[top];
    if (chunk->bytes < bytes && !enlarge(chunk, bytes, top == 0)) return NULL;
    from->top = top;
    char *piece = chunk->start + chunk->used;
    chunk->used += bytes;
    return piece;
}

static bool holds(const arena_chunk *chunk, const void *piece) {
    return (uintptr_t)piece - (uintptr_t)chunk->start < chunk->used;
}

static void keep_within_limit(arena *unused) {
    size_t kept = 0;
    for (arena_chunk *chunk = unused->chunks; chunk < unused->chunks + MOST_CHUNKS; chunk++) {
        if (kept + chunk->bytes > MOST_BYTES_KEPT) unmap(chunk);
        kept += chunk->bytes;
    }
}

void tsri_release(arena *to, void *mark) {
    if (!mark) return;
    while (!holds(&to->chunks[to->top], mark)) {
        assert(to->top > 0 && "the mark is a piece of this arena that has not been released");
        to->chunks[to->top--].used = 0;
    }
    arena_chunk *chunk = &to->chunks[to->top];
    chunk->used = (char *)mark - chunk->start;
    if (chunk->used > 0) return;
    if (to->top > 0)
        to->top--;
    else
        keep_within_limit(to);
}

void tsri_unmap_arena(arena *unused) {
    assert(unused->chunks[0].used == 0 && "every piece has been released");
    for (int i = 0; i < MOST_CHUNKS; i++) unmap(&unused->chunks[i]);
}
