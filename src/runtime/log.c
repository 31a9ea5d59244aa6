#include "runtime/log.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

void tsri_print_line(const char *format, ...) {
    int callers_errno = errno;
    char line[320] = "tessera: ";
    size_t length = strlen(line);
    va_list values;
    va_start(values, format);
    (void)vsnprintf(line + length, sizeof line - length, format, values);
    va_end(values);
    for (; line[length]; length++)
        if ((unsigned char)line[length] < ' ') line[length] = ' ';
    line[length++] = '\n';
    while (write(STDERR_FILENO, line, length) < 0 && errno == EINTR) {
    }
    errno = callers_errno;
}
