#include "message.h"

#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static int progress_width;

void clear_progress(void) {
    if (progress_width > 0) fprintf(stderr, "\r%*s\r", progress_width, "");
    progress_width = 0;
}

void show_progress(const char *format, ...) {
    if (!isatty(STDERR_FILENO)) return;
    clear_progress();
    va_list values;
    va_start(values, format);
    progress_width = vfprintf(stderr, format, values);
    va_end(values);
}

static void print_line(const char *format, va_list values) {
    char text[2 * PATH_MAX];
    vsnprintf(text, sizeof text, format, values);
    clear_progress();
    fputs("tessera: ", stderr);
    for (const unsigned char *c = (const unsigned char *)text; *c; c++)
        fprintf(stderr, iscntrl(*c) && *c != '\t' ? "\\x%02X" : "%c", *c);
    fputc('\n', stderr);
}

void complain(const char *format, ...) {
    va_list values;
    va_start(values, format);
    print_line(format, values);
    va_end(values);
}

void fail(int status, const char *format, ...) {
    va_list values;
    va_start(values, format);
    print_line(format, values);
    va_end(values);
    exit(status);
}

void flush_output(void) {
    if (fflush(stdout) != 0 || ferror(stdout))
        fail(EXIT_FAILURE, "cannot write the output: %s", strerror(errno));
}

void *resize_array(void *array, size_t count, size_t element_bytes) {
    void *resized = reallocarray(array, count, element_bytes);
    if (!resized) fail(EXIT_FAILURE, "out of memory");
    return resized;
}
