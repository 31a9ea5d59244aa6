/* Small outputs that lie close together, as in one array, are marked off in a bitmap of that
 * memory. Sorting them would take longer than their products do. */
#include "api/overlap.h"

#include "runtime/arena.h"

#include <string.h>

enum {
    WORD_BITS = 64,
    /* This bounds the work for each output, whatever the size of the batch. */
    MOST_WORDS_PER_OUTPUT = 2,
    WORDS_ON_STACK = 512, /* which take 4 KiB */
};

/* Bit i stands for the 2^shift bytes at lowest + (i << shift). */
typedef struct {
    uintptr_t lowest, words;
    int shift;
} map_scale;

/* The unit is the largest power of two of which every run's length, and every distance between
 * runs, is a multiple. That is the lowest bit that any of them has. */
static map_scale scale_for(const output_list *list) {
    uintptr_t lowest = UINTPTR_MAX;
    uintptr_t highest = 0;
    uintptr_t origin = 0; /* the first output's start */
    uintptr_t bits_seen = 0;
    const void *const *starts = list->starts;
    for (int64_t group = 0; group < list->groups; group++) {
        group_outline outline = outline_of(list, group);
        if (outline.extent > 0) {
            if (bits_seen == 0) origin = (uintptr_t)starts[0];
            bits_seen |= outline.run | outline.stride;
            for (int64_t i = 0; i < outline.members; i++) {
                uintptr_t start = (uintptr_t)starts[i];
                bits_seen |= start - origin;
                if (start < lowest) lowest = start;
                if (start + outline.extent > highest) highest = start + outline.extent;
            }
        }
        starts += outline.members;
    }
    int shift = __builtin_ctzll(bits_seen);
    return (map_scale){lowest, .words = ((highest - lowest) >> shift) / WORD_BITS + 1, shift};
}

/* Sets the bits from `first` to `last`, both included. Returns whether any was set already. */
static inline bool mark(uint64_t *map, uintptr_t first, uintptr_t last) {
    uint64_t taken = 0;
    uint64_t bits = UINT64_MAX << (first % WORD_BITS);
    uintptr_t last_word = last / WORD_BITS;
    for (uintptr_t word = first / WORD_BITS; word < last_word; word++) {
        taken |= map[word] & bits;
        map[word] |= bits;
        bits = UINT64_MAX;
    }
    bits &= UINT64_MAX >> (WORD_BITS - 1 - last % WORD_BITS);
    taken |= map[last_word] & bits;
    map[last_word] |= bits;
    return taken != 0;
}

/* Returns the first member that finds one of its bits taken. */
static int64_t mark_all(const output_list *list, map_scale scale, uint64_t *map) {
    int64_t first = 0; /* member of the group */
    for (int64_t group = 0; group < list->groups; group++) {
        group_outline outline = outline_of(list, group);
        uintptr_t run = outline.run >> scale.shift;
        uintptr_t stride = outline.stride >> scale.shift;
        uintptr_t extent = outline.extent >> scale.shift;
        int64_t count = extent > 0 ? outline.members : 0;
        for (int64_t i = first; i < first + count; i++) {
            uintptr_t start = ((uintptr_t)list->starts[i] - scale.lowest) >> scale.shift;
            for (uintptr_t at = start; at < start + extent; at += stride)
                if (mark(map, at, at + run - 1)) return i;
        }
        first += outline.members;
    }
    return NO_OVERLAP;
}

bool tsri_map_outputs(const output_list *list, int64_t written, int64_t *found) {
    map_scale scale = scale_for(list);
    if (scale.words > MOST_WORDS_PER_OUTPUT * (uintptr_t)written) return false;
    uint64_t on_stack[WORDS_ON_STACK];
    size_t bytes = scale.words * sizeof *on_stack;
    uint64_t *map = bytes <= sizeof on_stack ? on_stack : tsri_take(tsri_own_arena(), bytes);
    if (!map) return false;
    memset(map, 0, bytes);
    *found = mark_all(list, scale, map);
    if (map != on_stack) tsri_release(tsri_own_arena(), map);
    return true;
}
