#include "label.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

struct label label_of(const char *format, ...) {
    struct label label;
    va_list values;
    va_start(values, format);
    vsnprintf(label.text, sizeof label.text, format, values);
    va_end(values);
    return label;
}

void append(struct label *label, const char *format, ...) {
    size_t length = strlen(label->text);
    va_list values;
    va_start(values, format);
    vsnprintf(label->text + length, sizeof label->text - length, format, values);
    va_end(values);
}
