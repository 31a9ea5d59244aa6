#include "run.h"

#include "child.h"
#include "environment.h"
#include "help.h"
#include "message.h"
#include "report.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* The memory has no name in any folder, so nothing is left behind. Its descriptor keeps clear of
 * the standard streams, which may be closed. */
static struct tally *make_tally(int *file) {
    int first = memfd_create("tessera-run", MFD_CLOEXEC);
    *file = first < 0 ? -1 : fcntl(first, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    struct tally *tally = MAP_FAILED;
    if (*file >= 0 && ftruncate(*file, sizeof *tally) == 0)
        tally = mmap(NULL, sizeof *tally, PROT_READ | PROT_WRITE, MAP_SHARED, *file, 0);
    if (tally == MAP_FAILED)
        fail(EXIT_CANNOT_PREPARE, "cannot make memory to count calls in: %s", strerror(errno));
    close(first);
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

    int file;
    struct tally *tally = make_tally(&file);
    tally->profiling = profiling;
    prepare_environment(file);
    int status = run_child(arguments, file, &tally->not_started);
    if (!tally->not_started) report_calls(tally, arguments[0]);
    end_like(status);
}
