/* cmocka, and what a test needs to watch a process: a fresh child, its output and its threads. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define TEST(name) static void name(__attribute__((unused)) void **state)

/* The assertion for a child process or a second thread, where cmocka's cannot be used. */
#define REQUIRE(condition)                                                                         \
    ((condition) ? (void)0 : requirement_failed(#condition, __FILE__, __LINE__))
_Noreturn void requirement_failed(const char *condition, const char *file, int line);

/* Runs body in a forked child, which must succeed, and returns all that it printed. A program
 * that calls the library only in children gives each one the library's very first call. */
const char *output_of_child(void (*body)(const void *argument), const void *argument);
/* The same for a child that must print nothing. */
void run_silent_child(void (*body)(const void *argument), const void *argument);
/* The same for one that must fail or crash. */
const char *output_of_failing_child(void (*body)(const void *argument), const void *argument);

/* How much of a slow test to run: `all` if TESSERA_ALL_CASES=1 is in the environment, as under
 * `make test-all`, and otherwise one of the other two. */
int by_effort(int all, int sampled, int sampled_and_sanitized);

/* Removes every variable that the library reads, but for TESSERA_ISA. */
void clear_settings(void);
int count_lines(const char *text);
int count_threads(void);
/* The number after a key such as "VmSize:" in a status file under /proc. */
unsigned long long status_number(const char *path, const char *key, int base);
