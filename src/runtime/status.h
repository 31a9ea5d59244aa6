#pragma once

#include "runtime/exported.h"

/* Makes "ROUTINE: TEXT" this thread's last error, and returns `status`. */
__attribute__((cold, format(printf, 3, 4))) tsr_status
tsri_fail(tsr_status status, const char *routine, const char *format, ...);

/* Prints "tessera: ", the text and a newline to standard error, in one write, so that the lines
 * of different threads do not mix. */
__attribute__((cold, format(printf, 1, 2))) void tsri_print_line(const char *format, ...);
