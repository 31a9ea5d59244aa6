#include "placement.h"

#include "harness/must.h"

#include <inttypes.h>

enum { LARGEST_PAGE = 1 << 16 };

static struct matrix on_target(const struct placed *p) {
    struct matrix m = p->region;
    m.tile = p->tile;
    return m;
}

/* Gives each line of the region, which is a row, a column or a strip, this access. */
static void protect_lines(const struct matrix *m, enum access access) {
    const bool by_columns = ref_is_by_columns(m->tile.layout);
    const int64_t count = by_columns ? m->cols : m->rows, first = by_columns ? m->col : m->row;
    for (int64_t at = 0, next = 0; at < count; at = next) {
        next = smaller(round_up(first + at + 1, ref_pitch_width(&m->tile)) - first, count);
        char *start = (char *)m->tile.data +
                      (by_columns ? start_of_element(m, 0, at) : start_of_element(m, at, 0));
        char *end = (char *)m->tile.data + (by_columns ? end_of_element(m, m->rows - 1, next - 1)
                                                       : end_of_element(m, next - 1, m->cols - 1));
        set_access(start, end - start, access);
    }
}

/* The lines span over 2^32 bytes and elements, and each starts or ends at a page's edge. The gaps
 * of an output are read-only, so that a store crashes even if it would change nothing. */
static void spread_out(struct trial *t, struct placed *p) {
    p->is_spread = true;
    p->tile.pitch = 2;
    const int64_t lines = buffer_as_row(&p->tile).cols / 2, width = ref_pitch_width(&p->tile);
    p->tile.pitch = round_up(((int64_t)9 << 30) / larger(lines - width, width), 2 * LARGEST_PAGE);
    p->block.room = sparse_room_allocate(ref_tile_bytes(&p->tile) + 2 * LARGEST_PAGE, READ_ONLY);
    if (!p->block.room.start) give_up("mmap");
    struct matrix m = on_target(p);
    const int64_t edge =
        one_in(t, 2) ? start_of_element(&m, 0, 0) : end_of_element(&m, m.rows - 1, m.cols - 1);
    p->tile.data = m.tile.data = p->block.room.start + LARGEST_PAGE - edge % LARGEST_PAGE;
    protect_lines(&m, READ_WRITE);
    copy_codes(&m, &p->region, 0, 0);
    if (p->use == READ) protect_lines(&m, READ_ONLY);
}

struct placed place(struct trial *t, const struct matrix *m, enum use use) {
    struct placed p = {m->tile, use == WRITTEN_WITH_PADDING ? buffer_as_row(&m->tile) : *m,
                       .use = use};
    if (use == UNUSED || p.region.rows == 0 || p.region.cols == 0)
        return (struct placed){.tile = {NULL, m->tile.type, m->tile.layout, m->tile.rows,
                                        m->tile.cols, m->tile.pitch}};
    if (t->size == SPREAD_OUT && (use == READ || use == WRITTEN)) {
        spread_out(t, &p);
        return p;
    }
    const enum placement placement = draw(t, 0, PLACEMENTS - 1);
    if (placement == ASKEW) {
        p.bytes = ref_tile_bytes(&m->tile);
        p.lead = t->is_round ? 0 : draw(t, 0, 15) * ((ref_formats[m->tile.type].bits + 7) / 8);
    } else {
        p.first = start_of_element(&p.region, 0, 0);
        p.bytes = end_of_element(&p.region, p.region.rows - 1, p.region.cols - 1) - p.first;
    }
    char *image = must_allocate(p.lead + p.bytes, 1);
    memcpy(image + p.lead, (char *)m->tile.data + p.first, p.bytes);
    p.block = t->target->upload(&(struct upload){
        t->target->handle, image, p.lead + p.bytes, t->target->is_cpu ? LARGEST_PAGE : 0, TYPE_S,
        placement == AT_END ? AT_END : AT_START, use >= WRITTEN});
    free(image);
    p.tile.data = p.block.data + p.lead - p.first;
    if (use == UNREADABLE) p.tile.data = p.block.data - LARGEST_PAGE;
    return p;
}

void take_back(struct trial *t, const struct placed *p) {
    if (p->use == UNUSED) return;
    if (p->is_spread) {
        const struct matrix spread = on_target(p);
        copy_codes(&p->region, &spread, 0, 0);
        room_free(p->block.room);
        return;
    }
    if (p->use >= WRITTEN || !t->target->is_cpu) {
        char *image = must_allocate(p->first + p->lead + p->bytes, 1), *start = image + p->first;
        t->target->download(&p->block, start, p->lead + p->bytes);
        struct matrix result = p->region;
        result.tile.data = image + p->lead;
        if (p->use >= WRITTEN) copy_codes(&p->region, &result, 0, 0);
        const char *expected = (char *)p->region.tile.data + p->first;
        for (int64_t at = -p->lead; at < p->bytes && !*t->problem; at++)
            if (start[p->lead + at] != (at < 0 ? 0 : expected[at]))
                reject(t, "byte %" PRId64 " of an %s has changed, and must not", p->first + at,
                       p->use >= WRITTEN ? "output" : "input");
        free(image);
    }
    t->target->release(&p->block);
}
