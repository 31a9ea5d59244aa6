/* Whether listed outputs overlap, in a time that grows with their size and not with the number of
 * pairs. Most lists are in order. Any other is marked off in a hashed bitmap of the memory. */
#include "api/footprint.h"

#include "runtime/thread_state.h"

#include <string.h>

enum { NONE = -1, TABLE_FULL = -2, STACK_SLOTS = 1 << 10, MOST_SLOTS = 1 << 19 };

/* A bit stands for 1 << shift bytes, and a slot holds 64 in a row. If the table is too small, each
 * of several passes takes the slots of some keys. */
typedef struct {
    struct slot {
        uint64_t key, bits;
    } * slots;
    uint64_t size, room, passes, pass; /* size and passes are powers of two */
    int shift;
} bitmap;

/* In bytes, with runs that touch made one. */
static int64_t describe(const output_list *list, int64_t group, footprint *f) {
    int64_t count = list->describe(list->context, group, f);
    if (count == 0 || f->runs == 0) return count;
    if (f->runs == 1 || f->stride == (uint64_t)f->run)
        *f = (footprint){.run = f->run * f->runs, .runs = 1};
    f->run *= list->element_bytes;
    f->stride *= list->element_bytes;
    return count;
}

/* Whether each output ends before the next starts. Also finds the largest unit for a bit. */
static bool survey(const output_list *list, int *shift, uint64_t *runs) {
    uintptr_t end = 0, edges = 0;
    bool ascends = true;
    for (int64_t group = 0, i = 0; group < list->groups; group++) {
        footprint f;
        int64_t last = i + describe(list, group, &f);
        if (i == last || f.runs == 0) {
            i = last;
            continue;
        }
        uintptr_t extent = extent_bytes(f, 1);
        edges |= f.run | f.stride;
        *runs += (uint64_t)(last - i) * f.runs;
        for (; i < last; i++) {
            uintptr_t start = (uintptr_t)list->starts[i];
            ascends &= start >= end;
            edges |= start;
            end = start + extent;
        }
    }
    *shift = edges ? __builtin_ctzll(edges) : 0;
    return ascends;
}

/* Returns NONE, TABLE_FULL, or `member` if one of these bits was set. */
static int64_t mark_run(bitmap *map, uint64_t begin, uint64_t end, int64_t member) {
    for (uint64_t key = begin / 64; key * 64 < end; key++) {
        uint64_t hash = key * 0x9e3779b97f4a7c15U;
        if ((hash >> 20 & (map->passes - 1)) != map->pass) continue;
        uint64_t bits = key * 64 < begin ? -1ULL << begin % 64 : -1ULL;
        if (end - key * 64 < 64) bits &= (1ULL << end % 64) - 1;
        uint64_t at = hash >> (__builtin_clzll(map->size) + 1);
        while (map->slots[at].bits && map->slots[at].key != key) at = (at + 1) & (map->size - 1);
        struct slot *slot = &map->slots[at];
        if (slot->bits & bits) return member;
        if (!slot->bits && map->room-- == 0) return TABLE_FULL;
        *slot = (struct slot){key, slot->bits | bits};
    }
    return NONE;
}

static int64_t mark_all(const output_list *list, bitmap *map) {
    memset(map->slots, 0, map->size * sizeof *map->slots);
    map->room = map->size / 4 * 3;
    int64_t found = NONE;
    for (int64_t group = 0, i = 0; group < list->groups && found == NONE; group++) {
        footprint f;
        int64_t last = i + describe(list, group, &f);
        for (i = i == last || f.runs ? i : last; i < last && found == NONE; i++) {
            for (int64_t run = 0; run < f.runs && found == NONE; run++) {
                uint64_t begin = ((uintptr_t)list->starts[i] + run * f.stride) >> map->shift;
                found = mark_run(map, begin, begin + (f.run >> map->shift), i);
            }
        }
    }
    return found;
}

int64_t tsri_find_overlap(const output_list *outputs) {
    bitmap map = {.size = STACK_SLOTS, .passes = 1};
    uint64_t runs = 0;
    if (survey(outputs, &map.shift, &runs)) return NONE;

    struct slot on_stack[STACK_SLOTS];
    while (map.size < MOST_SLOTS && map.size < runs) map.size *= 2;
    int64_t found = NONE;
    while (map.pass < map.passes && found < 0) {
        map.slots = map.size > STACK_SLOTS
                        ? tsri_scratch(SCRATCH_OF_CALL, map.size * sizeof *on_stack)
                        : on_stack;
        if (!map.slots) {
            map.slots = on_stack;
            map.size = STACK_SLOTS;
        }
        found = mark_all(outputs, &map);
        map.pass = found == TABLE_FULL ? 0 : map.pass + 1;
        if (found == TABLE_FULL) {
            bool grows = map.size < MOST_SLOTS &&
                         tsri_scratch(SCRATCH_OF_CALL, 2 * map.size * sizeof *on_stack);
            *(grows ? &map.size : &map.passes) *= 2;
        }
    }
    return found;
}
