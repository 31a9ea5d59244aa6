/* A process's first call, when its first request for memory or a thread fails, then its second, and
 * so on; and under a real limit on its address space. The seed picks the case of each family.
 *
 *   shortages SEED */
#include "batched/family.h"
#include "behaviour/process.h"
#include "behaviour/samples.h"
#include "behaviour/scarcity.h"
#include "extensions/family.h"
#include "lapack/call.h"
#include "lapack/family.h"
#include "tile/family.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { NOTHING_REFUSED = 3 }; /* an exit status */

static int64_t seed;
static long shortages;

/* Returns whether anything was refused. */
static bool survives(void (*subject)(int which), int which) {
    fflush(NULL);
    const pid_t child = fork();
    if (child == 0) {
        alarm(120);
        subject(which);
        _exit(scarcity.refusals ? EXIT_SUCCESS : NOTHING_REFUSED);
    }
    int status = 0;
    REQUIRE(child > 0 && waitpid(child, &status, 0) == child);
    if (status == 0 || (WIFEXITED(status) && WEXITSTATUS(status) == NOTHING_REFUSED))
        return status == 0;
    fprintf(stderr, "FAILED: subject %d, with %d requests spared and %d refusals allowed\n", which,
            scarcity.spared, scarcity.most_refusals);
    exit(EXIT_FAILURE);
}

/* Each request fails alone, and then with all that follow it. */
static void fail_in_turn(void (*subject)(int which), int which) {
    for (scarcity.most_refusals = 1; scarcity.most_refusals >= 0; scarcity.most_refusals--)
        for (scarcity.spared = 0; survives(subject, which); scarcity.spared++) shortages++;
}

static struct test_case seeded_case(void) { return large_case((int)(seed % LARGE_CASES)); }

static void call_blas(__attribute__((unused)) int which) {
    const struct target target = frugal_target(DENY_MAPPINGS | DENY_HEAP | DENY_THREADS);
    const struct test_case c = seeded_case();
    require_right(&target, &c);
}

static const struct {
    struct family (*family)(void);
    char *suite, *choice;
} others[] = {
    {tile_family, "--suite=product_large", "--case=0"},
    {tile_family, "--suite=product_skinny", "--percent=1"},
    {tile_family, "--suite=move_large", "--case=0"},
    {tile_family, "--suite=scale_quantize_large", "--case=0"},
    {tile_family, "--suite=mixed_narrow_batch", "--percent=2"},
    {extension_family, "--suite=large", "--case=0"},
    {batch_family, "--suite=product_large", "type=d"},
};

/* These harnesses allocate between calls, so the heap is left alone. */
static void call_other(int which) {
    char seed_option[32];
    snprintf(seed_option, sizeof seed_option, "--seed=%" PRId64, seed);
    char *words[] = {"shortages", seed_option, others[which].suite, others[which].choice, NULL};
    const struct target on_heap = frugal_target(DENY_NOTHING);
    scarcity.denied = DENY_MAPPINGS | DENY_THREADS;
    const struct family family = others[which].family();
    REQUIRE(run_on_target(&family, &on_heap, COUNT(words) - 1, words) == EXIT_SUCCESS);
}

static void call_in_shortage(void (*call)(void)) {
    scarcity.denied = DENY_MAPPINGS | DENY_HEAP | DENY_THREADS;
    call();
    scarcity.denied = DENY_NOTHING;
}

/* One of the large cases, whose two runs must have the same bits. */
static void call_lapack_routine(int which) {
    char choice[32];
    snprintf(choice, sizeof choice, "--case=%d", which);
    char *words[] = {"shortages", "--suite=large", "--threads=4", choice, NULL};
    around_lapack_call = call_in_shortage;
    const struct family family = lapack_family();
    REQUIRE(run_on_cpu(&family, COUNT(words) - 1, words) == EXIT_SUCCESS);
}

static int spare_kib;

static tsr_status run_within_limit(const struct call *call) {
    struct rlimit usual;
    REQUIRE(getrlimit(RLIMIT_AS, &usual) == 0);
    const rlim_t kib = status_number("/proc/self/status", "VmSize:", 10) + spare_kib;
    REQUIRE(setrlimit(RLIMIT_AS, &(struct rlimit){kib << 10, usual.rlim_max}) == 0);
    const tsr_status status = call_library(call);
    REQUIRE(setrlimit(RLIMIT_AS, &usual) == 0);
    return status;
}

static void call_within_limit(int kib) {
    struct target target = host_target;
    target.run = run_within_limit;
    spare_kib = kib;
    const struct test_case c = seeded_case();
    require_right(&target, &c);
    REQUIRE(kib >= 1024 || count_threads() == 1); /* the limit holds: a worker's stack is larger */
}

int main(int argc, char **argv) {
    /* Around the sizes of small scratch memory, of workers' stacks and of huge pages. */
    static const int limits[] = {0, 132, 1100, 1300, 2300, 4200, 5400, 7500, 11000};
    seed = argc > 1 ? labs(strtol(argv[1], NULL, 10)) : 1;
    clear_settings();
    setenv("TESSERA_NUM_THREADS", "4", 1);
    fail_in_turn(call_blas, 0);
    REQUIRE(shortages > 0);
    fail_in_turn(call_other, (int)(seed % COUNT(others)));
    fail_in_turn(call_lapack_routine, (int)(seed % 1000));
    for (int i = 0; i < COUNT(limits); i++) survives(call_within_limit, limits[i]);
    printf("%ld shortages and %d limits\n", shortages, (int)COUNT(limits));
    return EXIT_SUCCESS;
}
