/* An update of one half of a matrix stores nothing to the other, not even what it has just loaded
 * from there: another thread may own it. Comparing bytes cannot show that, so here each column
 * crosses the diagonal at the edge of a read-only page. */
#include "harness/must.h"
#include "harness/runner.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static int64_t page;
static bool ends_at_diagonal; /* each line of the current case's output, in memory */

/* The output's diagonal elements are two pages apart, and every other page is writable. */
static struct block upload_striped(const struct upload *upload) {
    if (!upload->writable) return host_target.upload(upload);
    const int64_t pages = upload->size / page + 4;
    struct block block = {.allocation_size = pages * page};
    char *start = block.allocation = mmap(NULL, block.allocation_size, PROT_READ | PROT_WRITE,
                                          MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED) give_up("mmap");
    char *first = ends_at_diagonal ? start + 2 * page - element_bytes(upload->type) : start + page;
    block.data = first - IMAGE_MARGIN;
    memcpy(block.data, upload->bytes, upload->size);
    for (int64_t i = 0; i < pages; i += 2)
        if (mprotect(start + i * page, page, PROT_READ) != 0) give_up("mprotect");
    return block;
}

/* A drawn case is cut down to columns that fit in a page, and unpacked. */
static struct verdict run_striped(const struct target *target, const struct test_case *given) {
    struct test_case c = *given;
    if (!is_update(&c) || traits_of(&c)->general)
        return (struct verdict){.problem = "this routine has no other half"};
    if (traits_of(&c)->storage == PACKED) c.routine += SYR - SPR;
    const int64_t in_page = page / element_bytes(c.type);
    c.n = smaller(c.n, in_page);
    *(traits_of(&c)->level3 ? &c.pad_c : &c.pad_a) = 2 * in_page - 1 - c.n;
    ends_at_diagonal = (c.uplo == TSR_UPPER) != (c.entrance == CBLAS_ROWS);
    return trial_digest(target, &c, ASKEW);
}

int main(int argc, char **argv) {
    page = sysconf(_SC_PAGESIZE);
    struct target target = host_target;
    target.upload = upload_striped;
    const struct selection sample = {
        .suite = "update_half", .seed = 4, .percent = 15, .max_work = 1000000};
    return run_cases(argc, argv, &target, sample, run_striped);
}
