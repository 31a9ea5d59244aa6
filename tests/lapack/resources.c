/* LAPACK's routines on 48 KiB of stack, without memory or threads, at offsets beyond 2^32 elements,
 * and with little scratch memory.
 *
 *   lapack_resources stack|scarce|far ARGUMENTS...   the cases of `lapack_cases`, in that way
 *   lapack_resources scratch */
#include "behaviour/scarcity.h"
#include "family.h"
#include "harness/must.h"
#include "suites.h"
#include "trial.h"

#include <stdio.h>

/* No call ever gets memory, so none finds any to reuse. */
static void call_without_anything(void (*call)(void)) {
    scarcity.denied = DENY_MAPPINGS | DENY_HEAP | DENY_THREADS;
    run_on_small_stack(call);
    scarcity.denied = DENY_NOTHING;
}

/* ---- Scratch memory ---- */

enum { ORDER = 1536, MIB = 1 << 20 };

/* What the library has mapped: between calls, and at most. The harness maps memory too. */
static int64_t kept_bytes, peak_bytes;

static void call_and_count(void (*call)(void)) {
    const int64_t of_harness = scarcity.mapped - kept_bytes;
    scarcity.most_mapped = scarcity.mapped;
    call();
    peak_bytes = scarcity.most_mapped - of_harness;
    kept_bytes = scarcity.mapped - of_harness;
}

/* Its largest operand has about ORDER^2 elements. */
static struct lapack_case large_case(int64_t routine) {
    enum { WIDTH = 24, REFLECTORS = 96 };
    struct lapack_case c = plain_lapack_case(routine, TYPE_D, routine % 2);
    c.m = c.n = form_of(&c) == DENSE ? ORDER : ORDER * ORDER / WIDTH;
    if (c.k) c.k = REFLECTORS;
    if (c.kl) c.kl = c.ku = WIDTH / 3;
    if (c.kd) c.kd = WIDTH;
    return c;
}

/* No call makes a copy of a large matrix, or of half of one. */
static int measure_scratch(void) {
    const int64_t most = (int64_t)ORDER * ORDER * element_bytes(TYPE_D) / 2;
    around_lapack_call = call_and_count;
    tsr_set_num_threads(NULL, 1);
    for (int64_t routine = 0; routine < LAPACK_ROUTINES; routine++) {
        const struct lapack_case c = large_case(routine);
        if (!lapack_case_exists(&c) || routine_of(&c)->steps[0]) continue;
        struct lapack_trial t = make_trial(&c);
        struct placed_call placed;
        place_call(&t, &placed);
        must_succeed(call_lapack(&placed.call));
        collect_results(&t, &placed);
        free_trial(&t);
        printf("%s: %.1f MiB are mapped\n", routine_of(&c)->name, (double)peak_bytes / MIB);
        if (peak_bytes > most) return EXIT_FAILURE;
    }
    return peak_bytes > 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

int main(int argc, char **argv) {
    const char *way = argc > 1 ? argv[1] : "";
    if (strcmp(way, "scratch") == 0) return measure_scratch();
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
