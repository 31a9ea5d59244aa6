#include "case_line.h"

#include "message.h"
#include "placement.h"
#include "tile/problem.h"

#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

/* The standard entrances take 32-bit sizes, and a band's leading dimension is k + 1. */
enum { MAX_SIZE = INT_MAX - 1 };

PRINTF_LIKE(2) static bool refuse(struct cause *cause, const char *format, ...) {
    va_list values;
    va_start(values, format);
    vsnprintf(cause->text, sizeof cause->text, format, values);
    va_end(values);
    return false;
}

static bool parse_letters(const char *word, struct problem *problem, struct cause *cause) {
    for (size_t i = 0; word[i]; i++) {
        const struct letter_kind *kind = find_letter_kind(problem->routine->operation->letters[i]);
        problem->letters[i] = (char)toupper((unsigned char)word[i]);
        if (!strchr(kind->choices, problem->letters[i]))
            return refuse(cause, "%s is '%c', must be one of [%s]", kind->name, word[i],
                          kind->choices);
    }
    return true;
}

static bool parse_number(const char *word, const char *name, long long least, int *number,
                         struct cause *cause) {
    char *end;
    long long value = strtoll(word, &end, 10);
    if (*end || end == word || value < least || value > MAX_SIZE)
        return refuse(cause, "%s is '%s', must be a whole number from %lld to %d", name, word,
                      least, MAX_SIZE);
    *number = (int)value;
    return true;
}

static bool refuse_form(const struct routine *routine, const char *fault, struct cause *cause) {
    return refuse(cause, "%s; the form is %s %s", fault, routine->name,
                  describe_arguments(routine->operation).text);
}

static bool refuse_field(const char *word, const struct problem *problem,
                         const struct field *fields, int count, struct cause *cause) {
    const char *routine = problem->routine->name;
    if (count == 0) return refuse(cause, "%s takes no fields, such as '%s'", routine, word);
    char names[MAX_FIELDS * sizeof fields->name + 1], *end = names;
    for (int i = 0; i < count; i++) end = stpcpy(stpcpy(end, " "), fields[i].name);
    return refuse(cause, "'%s' is not NAME=VALUE with a field of %s:%s", word, routine, names);
}

static bool parse_value(const char *word, const struct field *field, struct problem *problem,
                        int *value, struct cause *cause) {
    bool has_sign = field->kind == INCREMENT && may_run_backwards(problem->routine->operation);
    if (!parse_number(word, field->name, has_sign ? -MAX_SIZE : field->usual, value, cause))
        return false;
    return *value || field->kind == OFFSET || refuse(cause, "%s must not be 0", field->name);
}

/* Takes this word, if there is one, and the rest. */
static bool parse_fields(const char *word, char **rest, struct problem *problem,
                         struct cause *cause) {
    struct field fields[MAX_FIELDS];
    bool given[MAX_FIELDS] = {0};
    int count = list_fields(problem, fields);
    for (; word; word = strtok_r(NULL, BLANKS, rest)) {
        size_t length = strcspn(word, "=");
        int i = 0;
        while (i < count &&
               (strlen(fields[i].name) != length || strncasecmp(word, fields[i].name, length) != 0))
            i++;
        if (i == count || !word[length]) return refuse_field(word, problem, fields, count, cause);
        if (given[i]) return refuse(cause, "%s is given twice", fields[i].name);
        given[i] = true;
        if (!parse_value(word + length + 1, &fields[i], problem, &problem->placement[i], cause))
            return false;
    }
    return true;
}

bool parse_case(const char *line, struct problem *problem, struct cause *cause) {
    /* A no-break space or a typographic dash would look right in any other message. */
    for (size_t i = 0; line[i]; i++)
        if (!isascii(line[i]))
            return refuse(cause, "column %zu holds a character that is not ASCII", i + 1);
    if (strlen(line) > MAX_CASE_LENGTH)
        return refuse(cause, "a case has at most %d characters", MAX_CASE_LENGTH);

    char words[MAX_CASE_LENGTH + 1], *rest;
    snprintf(words, sizeof words, "%s", line);
    const char *word = strtok_r(words, BLANKS, &rest);
    const struct routine *routine = find_routine(word);
    if (!routine) return refuse(cause, "unknown routine '%s'; see tessera --help", word);
    *problem = (struct problem){.routine = routine};

    word = strtok_r(NULL, BLANKS, &rest);
    const struct operation *operation = routine->operation;
    int tile_count = count_tiles(operation);
    if (!*operation->letters) {
        if (word && !tile_count && isalpha((unsigned char)*word) && !strchr(word, '='))
            return refuse_form(routine, "it takes no letters", cause);
        if (word && strcmp(word, "-") == 0) word = strtok_r(NULL, BLANKS, &rest);
        problem->letters[0] = '-';
    } else {
        if (!word || isdigit((unsigned char)*word))
            return refuse_form(routine, "no letters", cause);
        if (strlen(word) != strlen(operation->letters))
            return refuse_form(routine, "wrong number of letters", cause);
        if (!parse_letters(word, problem, cause)) return false;
        word = strtok_r(NULL, BLANKS, &rest);
    }

    for (int i = 0; i < tile_count; i++, word = strtok_r(NULL, BLANKS, &rest)) {
        if (!word || isdigit((unsigned char)*word))
            return refuse_form(routine, "too few operands", cause);
        const char *fault = parse_tile_operand(word, &problem->tiles[i]);
        if (fault) return refuse(cause, "in '%s': %s", word, fault);
    }
    for (size_t i = 0; operation->sizes[i]; i++, word = strtok_r(NULL, BLANKS, &rest)) {
        if (!word || strchr(word, '=')) return refuse_form(routine, "too few sizes", cause);
        char name = operation->sizes[i];
        /* An offset, or a count of diagonals. */
        bool from_zero = strchr("ij", name) || (name == 'k' && operation->storage != FULL);
        if (!parse_number(word, (const char[]){name, '\0'}, !from_zero, &problem->sizes[i], cause))
            return false;
    }
    if (word && !isalpha((unsigned char)*word))
        return refuse_form(routine, "too many words", cause);
    if (works_on_tiles(operation)) {
        if (!parse_fields(word, &rest, problem, cause)) return false;
        const char *fault = derive_tile_shape(problem);
        return !fault || refuse(cause, "%s", fault);
    }
    derive_shape(problem);
    if (problem->a.ld > INT_MAX) return refuse(cause, "lda, 2k + 1, must be at most %d", INT_MAX);
    if (!parse_fields(word, &rest, problem, cause)) return false;
    place_arrays(problem);
    double largest =
        fmax(fmax(elements_allocated(&problem->a), elements_allocated(&problem->input)),
             elements_allocated(&problem->output));
    if (is_batch_case(problem) && largest > INT_MAX)
        return refuse(cause, "a member's matrix must have at most %d elements", INT_MAX);
    return true;
}
