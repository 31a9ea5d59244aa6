#include "repeat.h"

#include <inttypes.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <tessera.h>
#include <unistd.h>

static char command[PATH_MAX + 2 * CHOICE_SIZE];

void set_repeat_command(const struct options *options, bool is_cpu, const char *choice) {
    char isa[40] = "";
    char device[40] = "";
    char threads[40] = "";
    if (is_cpu) snprintf(isa, sizeof isa, "TESSERA_ISA=%s ", tsr_isa());
    if (options->device != NOT_GIVEN)
        snprintf(device, sizeof device, " --device=%" PRId64, options->device);
    if (options->threads != NOT_GIVEN)
        snprintf(threads, sizeof threads, " --threads=%" PRId64, options->threads);
    snprintf(command, sizeof command, "  %s%s%s%s %s%s\n", isa, options->program, device, threads,
             choice, options->prints_digests ? " --digest" : "");
}

const char *repeat_command(void) { return command; }

static void write_in_handler(const char *text) {
    if (write(STDERR_FILENO, text, strlen(text)) < 0) _exit(EXIT_FAILURE);
}

/* SIGTERM comes from a time limit, and the case that it meets may be one that never ends. */
static void report_signal(int number) {
    if (*command) {
        write_in_handler(number == SIGTERM ? "STOPPED in this case:\n"
                                           : "FAILED: the case crashed\n");
        write_in_handler(command);
    }
    raise(number);
}

void report_fatal_signals(void) {
    static const int signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTERM};
    static char stack[1 << 16]; /* for when the crash is an overflow of the usual one */
    stack_t present;
    if (sigaltstack(NULL, &present) == 0 && present.ss_flags & SS_DISABLE)
        sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    const struct sigaction action = {.sa_handler = report_signal,
                                     .sa_flags = SA_RESETHAND | SA_ONSTACK};
    for (int i = 0; i < COUNT(signals); i++) sigaction(signals[i], &action, NULL);
}
