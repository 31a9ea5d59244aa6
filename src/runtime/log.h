#pragma once

/* Prints "tessera: ", the text and a newline to standard error, in one write, so that the lines
 * of different threads do not mix. */
__attribute__((cold, format(printf, 1, 2))) void tsri_print_line(const char *format, ...);
