/* The extensions at offsets beyond 2^32 elements, and then their cases on 48 KiB of stack, without
 * mappings or threads. */
#include "behaviour/scarcity.h"
#include "family.h"
#include "far_apart.h"
#include "harness/must.h"

static struct {
    int count, status;
    char **words;
} command;

static void run_cases_on_heap(void) {
    const struct target on_heap = frugal_target(DENY_NOTHING);
    const struct family family = extension_family();
    command.status = run_on_target(&family, &on_heap, command.count, command.words);
}

int main(int argc, char **argv) {
    float *sparse = (float *)sparse_room_allocate(FAR_BYTES, READ_WRITE).start;
    if (!sparse) give_up("mmap");
    if (!far_columns_are_right(NULL, sparse)) {
        fputs("FAILED: columns that lie far apart\n", stderr);
        return EXIT_FAILURE;
    }
    command.count = argc;
    command.words = argv;
    scarcity.denied = DENY_MAPPINGS | DENY_THREADS;
    run_on_small_stack(run_cases_on_heap);
    return command.status;
}
