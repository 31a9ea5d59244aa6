/* An update of one half of a matrix stores nothing to the other, not even what it has just loaded
 * from there: another thread may own it. Comparing bytes cannot show that, so here each column
 * crosses the diagonal at the edge of a read-only page. */
#include "harness/family.h"
#include "harness/must.h"

#include <string.h>

static bool ends_at_diagonal; /* each line of the current case's output, in memory */

/* The output's diagonal elements are two pages apart, and every other page is writable. */
static struct block upload_striped(const struct upload *upload) {
    if (!upload->writable) return host_target.upload(upload);
    const int64_t page = page_bytes();
    const int64_t pages = upload->size / page + 4;
    const struct room room = sparse_room_allocate(pages * page, READ_WRITE);
    if (!room.start) give_up("mmap");
    const int64_t first = ends_at_diagonal ? 2 * page - element_bytes(upload->type) : page;
    const struct block block = {.data = room.start + first - IMAGE_MARGIN, .room = room};
    memcpy(block.data, upload->bytes, upload->size);
    for (int64_t i = 0; i < pages; i += 2) set_access(room.start + i * page, page, READ_ONLY);
    return block;
}

/* A drawn case is cut down to columns that fit in a page, and unpacked. */
static struct verdict run_striped(const struct run *run, const struct test_case *given) {
    struct test_case c = *given;
    if (!is_update(&c) || traits_of(&c)->general)
        return (struct verdict){.problem = "this routine has no other half"};
    if (traits_of(&c)->storage == PACKED) c.routine += SYR - SPR;
    const int64_t in_page = page_bytes() / element_bytes(c.type);
    c.n = smaller(c.n, in_page);
    const int64_t pad = 2 * in_page - 1 - c.n;
    if (traits_of(&c)->level3)
        c.pad_c = pad;
    else
        c.pad_a = pad;
    ends_at_diagonal = (c.uplo == TSR_UPPER) != (c.entrance == CBLAS_ROWS);
    return trial_digest(run->target, &c, ASKEW);
}

int main(int argc, char **argv) {
    struct target target = host_target;
    target.upload = upload_striped;
    struct family family = matrix_family_judged_by(run_striped);
    family.selection =
        (struct selection){.suite = "update_half", .seed = 4, .percent = 15, .max_work = 1000000};
    return run_on_target(&family, &target, argc, argv);
}
