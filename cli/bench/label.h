/* A line of text that is passed by value, so that nobody has to free it. */
#pragma once

#include "message.h"

/* The longest is a message that quotes a whole case. Anything longer is cut off. */
struct label {
    char text[400];
};

PRINTF_LIKE(1) struct label label_of(const char *format, ...);
PRINTF_LIKE(2) void append(struct label *label, const char *format, ...);
