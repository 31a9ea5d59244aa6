/* What the steps of the search for overlapping outputs share. overlap.c tries them in turn:
 *
 *     in order of address?   one look at each output
 *     small and close?       overlap_map.c marks them off in a bitmap
 *     otherwise              overlap_sort.c sorts them, and overlap_sweep.c goes through their runs
 */
#pragma once

#include "api/footprint.h"

enum { NO_OVERLAP = -1 };

/* A group's footprint in bytes. Runs that touch count as one. */
typedef struct {
    int64_t members;
    uintptr_t run, stride;
    uintptr_t extent; /* 0 if nothing is written */
} group_outline;

static inline group_outline outline_of(const output_list *list, int64_t group) {
    footprint f;
    int64_t members = list->describe(list->context, group, &f);
    if (members == 0 || f.runs == 0) return (group_outline){.members = members};
    uintptr_t extent = extent_bytes(f, list->element_bytes);
    if (f.runs == 1 || f.stride == (uint64_t)f.run)
        return (group_outline){members, .run = extent, .stride = extent, .extent = extent};
    return (group_outline){members, .run = f.run * list->element_bytes,
                           .stride = f.stride * list->element_bytes, .extent = extent};
}

/* Gives tsri_find_overlap's answer for a list in which so many members write. Returns false instead
 * if they are too large or too far apart for a bitmap, or if there is no memory for one. */
bool tsri_map_outputs(const output_list *list, int64_t written, int64_t *found);

/* One member's output. */
typedef struct {
    uintptr_t start;
    int64_t group;
} listed_output;

/* Sorts by address, to and fro between the two arrays, and returns the one that has the result.
 * `counters` has room for `count` of them, which is at least 2. */
const listed_output *tsri_sort_outputs(listed_output *outputs, listed_output *spare, int64_t count,
                                       int64_t *counters);

/* An output's lowest run that the sweep has not yet passed. */
typedef struct {
    uintptr_t at, run, stride;
    uintptr_t end; /* of the whole output */
    const listed_output *owner;
} next_run;

/* Whether two of these sorted outputs share a byte, and which. `room` holds 2 * count runs. */
bool tsri_sweep_outputs(const output_list *list, const listed_output *sorted, int64_t count,
                        next_run *room, listed_output found[2]);
