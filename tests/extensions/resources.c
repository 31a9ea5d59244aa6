/* The extensions at offsets beyond 2^32 elements, and then their cases on 48 KiB of stack, without
 * mappings or threads. */
#include "behaviour/scarcity.h"
#include "far_apart.h"
#include "harness/must.h"
#include "runner.h"

#include <sys/mman.h>

static struct {
    int count, status;
    char **words;
} command;

static void run_cases_on_heap(void) {
    const struct target on_heap = frugal_target(DENY_NOTHING);
    command.status = run_extension_tests(&on_heap, command.count, command.words);
}

int main(int argc, char **argv) {
    float *sparse = mmap(NULL, FAR_BYTES, PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (sparse == MAP_FAILED) give_up("mmap");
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
