/* Everything that the command says on standard error, and the ways in which it gives up. */
#pragma once

#include <stdlib.h>

#define PRINTF_LIKE(position) __attribute__((format(printf, position, (position) + 1)))

/* The exit status for a bad option or case, beside EXIT_SUCCESS and EXIT_FAILURE. */
enum { EXIT_USAGE = 2 };

/* Prints one line. Control characters in it are spelled \xNN, since it may quote any file. */
PRINTF_LIKE(1) void complain(const char *format, ...);
PRINTF_LIKE(2) _Noreturn void fail(int status, const char *format, ...);

/* A line that is shown only on a terminal, until it is cleared or a complaint replaces it. */
PRINTF_LIKE(1) void show_progress(const char *format, ...);
void clear_progress(void);

/* Flushes standard output, and fails if any of it could not be written. */
void flush_output(void);

/* realloc for an array; fails when there is no memory. */
void *resize_array(void *array, size_t count, size_t element_bytes);
