/* LAPACK's routines on 48 KiB of stack, without memory or threads, at offsets beyond 2^32 elements,
 * and with little scratch memory.
 *
 *   lapack_resources stack|scarce|far ARGUMENTS...   the cases of `lapack_cases`, in that way
 *   lapack_resources scratch */
#include "behaviour/scarcity.h"
#include "family.h"
#include "suites.h"
#include "trial.h"

#include <stdio.h>

/* No call ever gets memory, so none finds any to reuse. */
static void call_without_anything(void (*call)(void)) {
    scarcity.denied = DENY_MAPPINGS | DENY_HEAP | DENY_THREADS;
    run_on_small_stack(call);
    scarcity.denied = DENY_NOTHING;
}

int main(int argc, char **argv) {
    const char *way = argc > 1 ? argv[1] : "";
    const bool is_scarce = strcmp(way, "scarce") == 0, is_far = strcmp(way, "far") == 0;
    if (!is_scarce && !is_far && strcmp(way, "stack") != 0) {
        fprintf(stderr,
                "usage: %s scratch, or stack, scarce or far and the arguments of lapack_cases\n",
                argv[0]);
        return EXIT_USAGE;
    }
    if (!is_far) around_lapack_call = is_scarce ? call_without_anything : run_on_small_stack;
    char program[4096];
    snprintf(program, sizeof program, "%s %s", argv[0], way);
    argv[1] = program;
    const struct family family = is_far ? far_lapack_family() : lapack_family();
    return run_on_cpu(&family, argc - 1, argv + 1);
}
