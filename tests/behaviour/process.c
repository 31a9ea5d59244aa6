#include "process.h"

#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { HUNG_AFTER_SECONDS = 300 };

void requirement_failed(const char *condition, const char *file, int line) {
    fflush(stdout);
    fprintf(stderr, "%s:%d: required %s\n", file, line, condition);
    _exit(EXIT_FAILURE);
}

extern __attribute__((weak)) void __gcov_dump(void); /* in `make coverage` */

static _Noreturn void be_child(int output, void (*body)(const void *), const void *argument) {
    /* cmocka's handlers would go on to the next test inside the child. */
    const int crashes[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGSYS};
    for (size_t i = 0; i < sizeof crashes / sizeof *crashes; i++) signal(crashes[i], SIG_DFL);
    alarm(HUNG_AFTER_SECONDS);
    dup2(output, STDOUT_FILENO);
    dup2(output, STDERR_FILENO);
    body(argument);
    fflush(NULL);
    if (__gcov_dump) __gcov_dump();
    _exit(EXIT_SUCCESS);
}

static const char *run_child(void (*body)(const void *), const void *argument, bool must_succeed) {
    static char output[1 << 16];
    FILE *file = tmpfile();
    REQUIRE(file);
    fflush(NULL);
    const pid_t child = fork();
    if (child == 0) be_child(fileno(file), body, argument);
    int status = 0;
    REQUIRE(child > 0 && waitpid(child, &status, 0) == child);

    /* The end of a long output says most about a failure. */
    if (fseek(file, 1 - (long)sizeof output, SEEK_END) != 0) fseek(file, 0, SEEK_SET);
    output[fread(output, 1, sizeof output - 1, file)] = '\0';
    fclose(file);
    if ((status == 0) != must_succeed) {
        fputs(output, stderr);
        if (status == 0) fail_msg("the child succeeded");
        fail_msg("the child %s", WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "failed");
    }
    return output;
}

const char *output_of_child(void (*body)(const void *argument), const void *argument) {
    return run_child(body, argument, true);
}

const char *output_of_failing_child(void (*body)(const void *argument), const void *argument) {
    return run_child(body, argument, false);
}

void run_silent_child(void (*body)(const void *argument), const void *argument) {
    assert_string_equal(output_of_child(body, argument), "");
}

int by_effort(int all, int sampled, int sampled_and_sanitized) {
    const char *setting = getenv("TESSERA_ALL_CASES");
    if (setting && strcmp(setting, "1") == 0) return all;
    return SANITIZED ? sampled_and_sanitized : sampled;
}

void clear_settings(void) {
    const char *const names[] = {
        "TESSERA_NUM_THREADS", "OPENBLAS_NUM_THREADS",    "MKL_NUM_THREADS", "OMP_NUM_THREADS",
        "TESSERA_LOG",         "TESSERA_BATCH_INVARIANT", "TESSERA_WGMMA"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) unsetenv(names[i]);
}

int count_lines(const char *text) {
    int lines = 0;
    for (; *text; text++) lines += *text == '\n';
    return lines;
}

unsigned long long status_number(const char *path, const char *key, int base) {
    FILE *file = fopen(path, "r");
    REQUIRE(file);
    char line[256];
    do {
        REQUIRE(fgets(line, sizeof line, file));
    } while (strncmp(line, key, strlen(key)) != 0);
    fclose(file);
    return strtoull(line + strlen(key), NULL, base);
}

int count_threads(void) { return (int)status_number("/proc/self/status", "Threads:", 10); }
