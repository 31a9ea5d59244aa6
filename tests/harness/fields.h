/* A case as words FIELD=VALUE, for a family whose case is a struct of int64_t members. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { CASE_TEXT_SIZE = 400 };

/* A table of these ends with a null key. A field with neither kind of names is a number. */
struct field {
    const char *key;
    size_t offset;
    const char *const *names;              /* of the values 0, 1, ..., and then a null */
    const char *(*name_of)(int64_t value); /* the same, from another table */
};
#define FIELD_NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

int64_t field_value(const struct field *field, const void *c);

/* Writes "routine=symv type=d ...", leaving out the fields that have their default values. */
void fields_format(const struct field *fields, const void *c, const void *defaults,
                   char text[CASE_TEXT_SIZE]);
/* Sets the field that a word such as "type=d" names; false if the word makes no sense. */
bool fields_assign(const struct field *fields, void *c, const char *word);
