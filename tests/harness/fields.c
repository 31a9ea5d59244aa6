#include "fields.h"

#include "options.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

int64_t field_value(const struct field *field, const void *c) {
    return *(const int64_t *)((const char *)c + field->offset);
}

/* Null for a number, and past the last name. */
static const char *value_name(const struct field *field, int64_t value) {
    if (field->name_of) return field->name_of(value);
    return field->names ? field->names[value] : NULL;
}

void fields_format(const struct field *fields, const void *c, const void *defaults,
                   char text[CASE_TEXT_SIZE]) {
    size_t used = 0;
    for (const struct field *field = fields; field->key; field++) {
        const int64_t value = field_value(field, c);
        if (value == field_value(field, defaults)) continue;
        char number[24];
        snprintf(number, sizeof number, "%" PRId64, value);
        used += snprintf(text + used, CASE_TEXT_SIZE - used, "%s%s=%s", used ? " " : "", field->key,
                         value_name(field, value) ? value_name(field, value) : number);
    }
}

static bool parse_value(const struct field *field, const char *text, int64_t *value) {
    if (!value_name(field, 0)) return parse_number(text, value);
    for (*value = 0; value_name(field, *value); ++*value)
        if (strcmp(value_name(field, *value), text) == 0) return true;
    return false;
}

bool fields_assign(const struct field *fields, void *c, const char *word) {
    for (const struct field *field = fields; field->key; field++) {
        const size_t length = strlen(field->key);
        if (strncmp(word, field->key, length) == 0 && word[length] == '=')
            return parse_value(field, word + length + 1, (int64_t *)((char *)c + field->offset));
    }
    return false;
}
