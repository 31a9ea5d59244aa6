/* Small outputs that lie close together, as in one array, are marked off in a bitmap of that
 * memory. Sorting them would take longer than their products do. */
#include "api/overlap.h"

#include "runtime/arena.h"

#include <string.h>

/* The first bounds the work for each output, whatever the size of the batch. */
enum { MOST_WORDS_PER_OUTPUT = 2, WORDS_ON_STACK = 512 };

/* Bit i stands for the 2^shift bytes at lowest + (i << shift). */
typedef struct {
    uintptr_t lowest, words;
    int shift;
} map_scale;

/* The largest unit of which every run's length, and every distance between runs, is a multiple. */
static map_scale scale_for(const output_list *list) {
    uintptr_t lowest = UINTPTR_MAX, highest = 0, edges = 0, origin = 0;
    for (int64_t group = 0, first = 0; group < list->groups; group++) {
        group_outline outline = outline_of(list, group);
        const void *const *starts = list->starts + first;
        first += outline.members;
        if (outline.extent == 0) continue;
        if (edges == 0) origin = (uintptr_t)starts[0];
        edges |= outline.run | outline.stride;
        for (int64_t i = 0; i < outline.members; i++) {
            uintptr_t start = (uintptr_t)starts[i];
            edges |= start - origin;
            if (start < lowest) lowest = start;
            if (start + outline.extent > highest) highest = start + outline.extent;
        }
    }
    int shift = __builtin_ctzll(edges);
    return (map_scale){lowest, ((highest - lowest) >> shift) / 64 + 1, shift};
}

/* Returns those of the bits that were set already, run together into one word. */
static inline uint64_t mark(uint64_t *map, uintptr_t first, uintptr_t last) {
    uint64_t taken = 0, bits = UINT64_MAX << first % 64;
    for (uintptr_t word = first / 64; word < last / 64; word++) {
        taken |= map[word] & bits;
        map[word] |= bits;
        bits = UINT64_MAX;
    }
    bits &= UINT64_MAX >> (63 - last % 64);
    taken |= map[last / 64] & bits;
    map[last / 64] |= bits;
    return taken;
}

static int64_t mark_all(const output_list *list, map_scale scale, uint64_t *map) {
    for (int64_t group = 0, first = 0; group < list->groups; group++) {
        group_outline outline = outline_of(list, group);
        uintptr_t run = outline.run >> scale.shift, stride = outline.stride >> scale.shift;
        uintptr_t extent = outline.extent >> scale.shift;
        for (int64_t i = first; extent > 0 && i < first + outline.members; i++) {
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
