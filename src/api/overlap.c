/* Whether listed outputs overlap. Most lists go up or down through memory, and one look at each
 * member settles those. Any other is marked off in a bitmap if that is small, or else is sorted by
 * address and swept. No step compares all pairs of members, or takes longer for longer runs. */
#include "api/overlap.h"

#include "runtime/arena.h"

enum {
    /* The sort needs an output and a spare. The sweep needs a place in its ring and its heap. */
    BYTES_PER_OUTPUT = 2 * sizeof(listed_output) + 2 * sizeof(next_run),
    OUTPUTS_ON_STACK = 256, /* which take 28 KiB */
};

/* Whether each output lies wholly above the one before it, or each wholly below. Whatever the
 * answer, `written` grows by the number of members that write. */
static bool is_in_order(const output_list *list, int64_t *written) {
    uintptr_t last_start = UINTPTR_MAX;
    uintptr_t last_end = 0;
    bool ascends = true;
    bool descends = true;
    int64_t first = 0; /* member of the group */
    for (int64_t group = 0; group < list->groups; group++) {
        group_outline outline = outline_of(list, group);
        int64_t count = outline.extent > 0 ? outline.members : 0;
        for (int64_t i = first; i < first + count && (ascends || descends); i++) {
            uintptr_t start = (uintptr_t)list->starts[i];
            ascends &= start >= last_end;
            descends &= start + outline.extent <= last_start;
            last_start = start;
            last_end = start + outline.extent;
        }
        *written += count;
        first += outline.members;
    }
    return ascends || descends;
}

/* A place in the list. It passes over the members that write nothing. */
typedef struct {
    const output_list *list;
    int64_t left; /* of those that write */
    int64_t member, group, end_of_group;
} reader;

static listed_output read_output(reader *r) {
    while (r->member == r->end_of_group) {
        r->group++;
        group_outline outline = outline_of(r->list, r->group);
        r->end_of_group += outline.members;
        if (outline.extent == 0) r->member = r->end_of_group;
    }
    r->left--;
    return (listed_output){(uintptr_t)r->list->starts[r->member++], r->group};
}

static int64_t read_block(reader *from, listed_output *to, int64_t most) {
    reader r = *from; /* a copy that no store can alias */
    int64_t count = r.left < most ? r.left : most;
    for (int64_t i = 0; i < count; i++) to[i] = read_output(&r);
    *from = r;
    return count;
}

static bool is_same(listed_output a, listed_output b) {
    return a.start == b.start && a.group == b.group;
}

/* The number of whichever of these two members comes later. They may be the same output twice. */
static int64_t later_member(reader r, const listed_output pair[2]) {
    listed_output seen = read_output(&r);
    while (!is_same(seen, pair[0]) && !is_same(seen, pair[1])) seen = read_output(&r);
    listed_output other = is_same(seen, pair[0]) ? pair[1] : pair[0];
    seen = read_output(&r);
    while (!is_same(seen, other)) seen = read_output(&r);
    return r.member - 1;
}

/* `outputs` starts a room of BYTES_PER_OUTPUT for each:
 *
 *     | outputs | the sort's spare | the sort's counters, and then the sweep's queue | */
static bool sort_and_sweep(const output_list *list, listed_output *outputs, int64_t count,
                           listed_output found[2]) {
    void *rest = outputs + 2 * count;
    const listed_output *sorted = tsri_sort_outputs(outputs, outputs + count, count, rest);
    return tsri_sweep_outputs(list, sorted, count, rest, found);
}

/* The room holds two blocks of outputs, which are usually the whole list. If memory is short, there
 * are more, and each is searched together with each later one. */
static int64_t search_in_blocks(reader all, listed_output *room, int64_t block) {
    reader next = all;
    do {
        const reader held = next;
        int64_t in_held = read_block(&next, room, block);
        reader others = next;
        while (true) {
            int64_t in_other = read_block(&others, room + in_held, block);
            listed_output found[2];
            if (sort_and_sweep(all.list, room, in_held + in_other, found))
                return later_member(all, found);
            if (others.left == 0) break;
            reader again = held; /* the sort has mixed the two blocks */
            read_block(&again, room, block);
        }
    } while (next.left > block); /* the last block has met all the others by then */
    return NO_OVERLAP;
}

/* Out of line, so that the usual call does without its stack. */
static __attribute__((noinline)) int64_t search_on_stack(reader all) {
    _Alignas(listed_output) char room[OUTPUTS_ON_STACK * BYTES_PER_OUTPUT];
    return search_in_blocks(all, (listed_output *)room, OUTPUTS_ON_STACK / 2);
}

int64_t tsri_find_overlap(const output_list *outputs) {
    reader all = {.list = outputs, .group = -1};
    if (is_in_order(outputs, &all.left)) return NO_OVERLAP;
    int64_t found = NO_OVERLAP;
    if (tsri_map_outputs(outputs, all.left, &found)) return found;
    /* Takes the largest room that can be had. */
    for (int64_t block = (all.left + 1) / 2; 2 * block > OUTPUTS_ON_STACK; block /= 2) {
        listed_output *room = tsri_take(tsri_own_arena(), 2 * block * BYTES_PER_OUTPUT);
        if (!room) continue;
        found = search_in_blocks(all, room, block);
        tsri_release(tsri_own_arena(), room);
        return found;
    }
    return search_on_stack(all);
}
