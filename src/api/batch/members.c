/* The checks of a batch's members, and the view of where they lie. */
#include "api/batch.h"

static uint64_t magnitude(int64_t stride) {
    return stride < 0 ? -(uint64_t)stride : (uint64_t)stride;
}

/* The first member that overlaps member 0, or 0. Any two as far apart as those overlap too. */
static int64_t first_overlap(footprint f, uint64_t stride, int64_t count) {
    uint64_t extent = extent_bytes(f, 1), period = tame_stride(f), run = f.run;
    for (int64_t i = 1; i < count && i * stride < extent; i++) {
        uint64_t row = i * stride % period;
        if (row < run || period - row < run) return i;
    }
    return 0;
}

static bool check_stride(call c, const batch_operand *o, int64_t count, bool written) {
    const char *name = o->first.name;
    footprint all = {
        .run = extent_bytes(o->first, 1), .runs = count, .stride = magnitude(o->stride)};
    if (extent_bytes(all, SCALAR_BYTES) < 0)
        return REFUSE(c, o->position + 2,
                      "stride_%s is %" PRId64 " and count is %" PRId64
                      ": the batch's extent in bytes overflows, must fit in 63 bits",
                      name, o->stride, count);
    c.part->member = written ? first_overlap(o->first, all.stride, count) : 0;
    return c.part->member == 0 ||
           REFUSE(c, o->position + 2,
                  "stride_%s is %" PRId64 ": its %s overlaps member 0's, must share no element",
                  name, o->stride, name);
}

static bool check_list(call c, const batch_operand *o, int64_t count, int64_t before) {
    const scalar *const *list = o->first.start;
    int64_t i = 0;
    while (i < count && list[i]) i++;
    c.part->member = before + i;
    return i == count || REFUSE(c, o->position, "%s is null, must point to memory", o->first.name);
}

bool check_outputs(call c, int position, const char *name, const output_list *outputs) {
    c.part->member = tsri_find_overlap(outputs);
    return c.part->member < 0 ||
           REFUSE(c, position, "its %s overlaps an earlier member's, must share no element", name);
}

struct lone_group {
    footprint each;
    int64_t count;
};

static int64_t describe_all(const void *context, int64_t group, footprint *each) {
    (void)group;
    const struct lone_group *g = context;
    *each = g->each;
    return g->count;
}

bool check_members(const batch_call *p, const batch_operand *operands) {
    call c = p->call;
    batch_part part;
    part.group = c.part ? c.part->group : -1;
    c.part = &part;
    bool reads_lists = p->listed && !gpu_of(c.handle);
    for (const batch_operand *o = operands; o < operands + 3; o++) {
        part.member = -1;
        if (!o->used) continue;
        /* A native call has been refused for either of these by now. */
        if (!o->first.start || extent_bytes(o->first, SCALAR_BYTES) < 0)
            return REFUSE(c, o->position, "%s", o->first.name);
        if (!p->listed && !check_stride(c, o, p->count, o == operands + 2)) return false;
        if (reads_lists && !check_list(c, o, p->count, p->members_before)) return false;
    }
    const batch_operand *output = &operands[2];
    struct lone_group all = {output->first, p->count};
    return !reads_lists || p->group != NO_GROUP ||
           check_outputs(c, output->position, output->first.name,
                         &(output_list){output->first.start, 1, SCALAR_BYTES, &all, describe_all});
}

/* `viewed` is the view's pointer, which may lie some way into the operand. */
static spread spread_of(const batch_call *p, const batch_operand *o, const scalar *viewed) {
    if (!o->used) return (spread){0};
    if (!p->listed) return (spread){.stride = p->count > 1 ? o->stride : 0};
    return (spread){.offset = viewed - (const scalar *)o->first.start, .list = o->first.start};
}

tsr_status run_matvec_batch(const batch_call *p, matvec *product, const batch_operand *operands) {
    if (!check_members(p, operands)) return TSR_INVALID_ARGUMENT;
    batch members = {p->count, spread_of(p, &operands[0], product->a.base),
                     spread_of(p, &operands[1], product->x.first),
                     spread_of(p, &operands[2], product->z.first)};
    if (p->listed) product->a.base = product->x.first = product->y.first = product->z.first = NULL;
    return RUN(p->call, matvec_batch, product, &members);
}

tsr_status run_matmul_batch(const batch_call *p, matmul *product, const batch_operand *operands) {
    if (p->group != GROUP_TO_RUN && !check_members(p, operands)) return TSR_INVALID_ARGUMENT;
    if (p->group == GROUP_TO_CHECK) return TSR_SUCCESS;
    bool from_right = has_mirror(&product->b);
    batch members = {p->count, spread_of(p, &operands[from_right], product->a.base),
                     spread_of(p, &operands[!from_right], product->b.base),
                     spread_of(p, &operands[2], product->c)};
    if (p->listed) product->a.base = product->b.base = product->c = NULL;
    return RUN(p->call, matmul_batch, product, &members);
}

tsr_status run_solve_batch(const batch_call *p, triangular_matmul *system,
                           const batch_operand *operands) {
    if (!check_members(p, operands)) return TSR_INVALID_ARGUMENT;
    batch members = {p->count, spread_of(p, &operands[0], system->a.base),
                     spread_of(p, &operands[1], system->b), spread_of(p, &operands[2], system->c)};
    if (p->listed) system->a.base = system->b = system->c = NULL;
    return RUN(p->call, solve_batch, system, &members);
}
