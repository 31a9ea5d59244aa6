/* The checks of a batch's members. A refusal names the member at fault through the call's `part`.
 */
#include "api/batch.h"

/* The first strided member that overlaps member 0. Any two as far apart as those overlap too.
 * Member i starts `row` elements into a period of member 0's runs, and has the same period, so
 * within the extent it clears member 0 only if its run fits in the gap. */
static int64_t first_overlap(footprint f, uint64_t stride, int64_t count) {
    uint64_t extent = extent_bytes(f, 1);
    uint64_t period = tame_stride(f);
    uint64_t run = f.run;
    for (int64_t i = 1; i < count && i * stride < extent; i++) {
        uint64_t row = i * stride % period;
        if (row < run || period - row < run) return i;
    }
    return NO_MEMBER;
}

static bool check_stride(call c, const batch_operand *o, int64_t count) {
    const char *name = o->first.name;
    footprint all = {
        .run = extent_bytes(o->first, 1), .runs = count, .stride = step_size(o->stride)};
    if (extent_bytes(all, o->element_bytes) < 0)
        return REFUSE(c, o->stride_position,
                      "stride_%s is %" PRId64 " and count is %" PRId64
                      ": the batch's extent in bytes overflows, must fit in 63 bits",
                      name, o->stride, count);
    if (o->use != OUTPUT) return true;
    c.part->member = first_overlap(o->first, all.stride, count);
    return c.part->member == NO_MEMBER ||
           REFUSE(c, o->stride_position,
                  "stride_%s is %" PRId64 ": its %s overlaps member 0's, must share no element",
                  name, o->stride, name);
}

static bool check_list(call c, const batch_operand *o, int64_t count, int64_t before) {
    const void *const *list = o->first.start;
    for (int64_t i = 0; i < count; i++) {
        if (list[i]) continue;
        c.part->member = before + i;
        return REFUSE(c, o->position, "%s is null, must point to memory", o->first.name);
    }
    return true;
}

bool check_group_members(call c, int64_t count, int64_t before, operand_list operands) {
    for (operand_list each = operands; *each; each++) {
        const batch_operand *o = *each;
        c.part->member = NO_MEMBER;
        if (o->use == NOT_READ) continue;
        /* A native call has been refused for either of these by now, and the others need no text.
         */
        if (!o->first.start || extent_bytes(o->first, o->element_bytes) < 0)
            return REFUSE(c, o->position, "%s", o->first.name);
        if (!o->listed && !check_stride(c, o, count)) return false;
        if (o->listed && host_reads_memory(c.handle) && !check_list(c, o, count, before))
            return false;
    }
    c.part->member = NO_MEMBER;
    return true;
}

bool check_outputs(call c, int position, const char *name, const output_list *outputs) {
    c.part->member = tsri_find_overlap(outputs);
    return c.part->member == NO_MEMBER ||
           REFUSE(c, position, "its %s overlaps an earlier member's, must share no element", name);
}

/* A batch without groups is one group to tsri_find_overlap. */
typedef struct {
    footprint each;
    int64_t count;
} lone_group;

static int64_t describe_lone_group(const void *context, int64_t group, footprint *each) {
    (void)group;
    const lone_group *all = context;
    *each = all->each;
    return all->count;
}

static bool check_listed_output(call c, const batch_operand *o, int64_t count) {
    lone_group all = {o->first, count};
    output_list outputs = {.starts = o->first.start,
                           .groups = 1,
                           .element_bytes = o->element_bytes,
                           .context = &all,
                           .describe = describe_lone_group};
    return check_outputs(c, o->position, o->first.name, &outputs);
}

bool check_members(call c, int64_t count, operand_list operands) {
    batch_part part; /* no initialiser, which would clear its text */
    part.group = NO_GROUP;
    c.part = &part;
    if (!check_group_members(c, count, 0, operands)) return false;
    if (!host_reads_memory(c.handle)) return true;
    for (operand_list each = operands; *each; each++) {
        const batch_operand *o = *each;
        if (o->use == OUTPUT && o->listed && !check_listed_output(c, o, count)) return false;
    }
    return true;
}
