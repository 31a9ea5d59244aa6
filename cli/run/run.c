#include "run.h"

#include "child.h"
#include "environment.h"
#include "help.h"
#include "message.h"
#include "report.h"

#include <errno.h>
#include <string.h>
#include <sys/shm.h>
#include <time.h>

/* A limit on the size of files would apply to any other memory that a process can find by name,
 * a memfd's included. The segment is marked for removal at once, so nothing is left behind; Linux
 * lets processes attach to it for as long as any has it. */
static struct tally *make_tally(bool profiling, int *segment) {
    *segment = shmget(IPC_PRIVATE, tally_bytes(profiling), IPC_CREAT | 0600);
    struct tally *tally = *segment < 0 ? NULL : shmat(*segment, NULL, 0);
    int cause = errno;
    if (tally) shmctl(*segment, IPC_RMID, NULL);
    if (!tally || (intptr_t)tally == -1)
        fail(EXIT_CANNOT_PREPARE, "cannot make shared memory to count calls in: %s",
             strerror(cause));
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    tally->stamp = now.tv_sec * UINT64_C(1000000000) + now.tv_nsec;
    tally->profiling = profiling;
    return tally;
}

void run_on_tessera(char **arguments) {
    bool profiling = false;
    while (*arguments && **arguments == '-') {
        const char *option = *arguments++;
        if (strcmp(option, "--") == 0) break;
        if (asks_for_help(option)) {
            print_help();
            flush_output();
            exit(EXIT_SUCCESS);
        }
        if (strcmp(option, "--profile") != 0)
            fail(EXIT_USAGE, "unknown option '%s'; see tessera --help", option);
        profiling = true;
    }
    if (!*arguments) fail(EXIT_USAGE, "expected a program: tessera run [--profile] -- COMMAND");

    int segment;
    struct tally *tally = make_tally(profiling, &segment);
    prepare_environment(segment, tally->stamp);
    int status = run_child(arguments, &tally->not_started);
    if (!tally->not_started) report_calls(tally, arguments[0]);
    end_like(status);
}
