/* The grammar of one case. */
#include "cases.h"

#include "lapack.h"
#include "message.h"
#include "placement.h"
#include "tiles.h"

#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

/* The standard entrances take 32-bit sizes, and a band's leading dimension is k + 1. */
enum { MAX_SIZE = INT_MAX - 1 };

PRINTF_LIKE(2) static bool refuse(struct label *cause, const char *format, ...) {
    va_list values;
    va_start(values, format);
    vsnprintf(cause->text, sizeof cause->text, format, values);
    va_end(values);
    return false;
}

/* Steps through the words of a case. */
struct parser {
    const char *word; /* the next to be taken, or null at the end */
    char *rest;
    struct problem *problem;
    struct label *cause;
};

static void advance(struct parser *parser) { parser->word = strtok_r(NULL, BLANKS, &parser->rest); }

static bool starts_with_digit(const char *word) { return isdigit((unsigned char)*word); }

static bool starts_with_letter(const char *word) { return isalpha((unsigned char)*word); }

static bool refuse_form(const struct parser *parser, const char *fault) {
    const struct routine *routine = parser->problem->routine;
    return refuse(parser->cause, "%s; the form is %s %s", fault, routine->name,
                  describe_arguments(routine->operation).text);
}

static bool parse_number(const char *word, const char *name, long long least, int *number,
                         struct label *cause) {
    char *end;
    long long value = strtoll(word, &end, 10);
    if (*end || end == word || value < least || value > MAX_SIZE)
        return refuse(cause, "%s is '%s', must be a whole number from %lld to %d", name, word,
                      least, MAX_SIZE);
    *number = (int)value;
    return true;
}

/* A routine without letters takes a dash, which may be left out. */
static bool parse_dash(struct parser *parser) {
    const char *word = parser->word;
    parser->problem->letters[0] = '-';
    if (!word) return true;
    if (!is_tile_case(parser->problem) && starts_with_letter(word) && !strchr(word, '='))
        return refuse_form(parser, "it takes no letters");
    if (strcmp(word, "-") == 0) advance(parser);
    return true;
}

static bool parse_letters(struct parser *parser) {
    const char *codes = parser->problem->routine->operation->letters;
    const char *word = parser->word;
    if (!*codes) return parse_dash(parser);
    if (!word || starts_with_digit(word)) return refuse_form(parser, "no letters");
    if (strlen(word) != strlen(codes)) return refuse_form(parser, "wrong number of letters");
    for (size_t i = 0; word[i]; i++) {
        const struct letter_kind *kind = find_letter_kind(codes[i]);
        char letter = (char)toupper((unsigned char)word[i]);
        if (!strchr(kind->choices, letter))
            return refuse(parser->cause, "%s is '%c', must be one of [%s]", kind->name, word[i],
                          kind->choices);
        parser->problem->letters[i] = letter;
    }
    advance(parser);
    return true;
}

static bool parse_tiles(struct parser *parser) {
    for (int i = 0; i < parser->problem->routine->operation->tiles; i++) {
        const char *word = parser->word;
        if (!word || starts_with_digit(word)) return refuse_form(parser, "too few operands");
        const char *fault = parse_tile_operand(word, &parser->problem->tiles[i]);
        if (fault) return refuse(parser->cause, "in '%s': %s", word, fault);
        advance(parser);
    }
    return true;
}

/* A number of right-hand sides that comes last may be left out. */
static bool parse_sizes(struct parser *parser) {
    const struct operation *operation = parser->problem->routine->operation;
    for (size_t i = 0; operation->sizes[i]; i++) {
        bool is_absent = !parser->word || strchr(parser->word, '=');
        if (is_absent && strcmp(&operation->sizes[i], "r") == 0) {
            parser->problem->sizes[i] = 1;
            break;
        }
        if (is_absent) return refuse_form(parser, "too few sizes");
        const char name[] = {operation->sizes[i], '\0'};
        bool is_offset = *name == 'i' || *name == 'j';
        bool counts_diagonals = *name == 'k' && operation->storage != FULL;
        int least = is_offset || counts_diagonals ? 0 : 1;
        if (!parse_number(parser->word, name, least, &parser->problem->sizes[i], parser->cause))
            return false;
        advance(parser);
    }
    if (parser->word && !starts_with_letter(parser->word))
        return refuse_form(parser, "too many words");
    return true;
}

static bool refuse_field(const struct parser *parser, const struct field *fields, int count) {
    const char *routine = parser->problem->routine->name;
    if (count == 0)
        return refuse(parser->cause, "%s takes no fields, such as '%s'", routine, parser->word);
    refuse(parser->cause, "'%s' is not NAME=VALUE with a field of %s:", parser->word, routine);
    for (int i = 0; i < count; i++) append(parser->cause, " %s", fields[i].name);
    return false;
}

static bool sets_field(const char *word, const struct field *field) {
    size_t length = strlen(field->name);
    return strncasecmp(word, field->name, length) == 0 && word[length] == '=';
}

static bool parse_fields(struct parser *parser) {
    struct problem *problem = parser->problem;
    struct field fields[MAX_FIELDS];
    bool given[MAX_FIELDS] = {0};
    int count = list_fields(problem, fields);
    for (; parser->word; advance(parser)) {
        int i = 0;
        while (i < count && !sets_field(parser->word, &fields[i])) i++;
        if (i == count) return refuse_field(parser, fields, count);
        const struct field *field = &fields[i];
        if (given[i]) return refuse(parser->cause, "%s is given twice", field->name);
        given[i] = true;

        bool has_sign = field->kind == INCREMENT && may_run_backwards(problem->routine->operation);
        if (!parse_number(strchr(parser->word, '=') + 1, field->name,
                          has_sign ? -MAX_SIZE : field->usual, &problem->placement[i],
                          parser->cause))
            return false;
        if (problem->placement[i] == 0 && field->kind != OFFSET)
            return refuse(parser->cause, "%s must not be 0", field->name);
    }
    return true;
}

static bool finish_tile_case(struct parser *parser) {
    if (!parse_fields(parser)) return false;
    const char *fault = derive_tile_shape(parser->problem);
    return fault ? refuse(parser->cause, "%s", fault) : true;
}

static bool finish_matrix_case(struct parser *parser) {
    struct problem *problem = parser->problem;
    derive_shape(problem);
    if (problem->a.ld > INT_MAX)
        return refuse(parser->cause, "lda, %dk + 1, must be at most %d",
                      is_lapack_case(problem) ? 3 : 2, INT_MAX);
    const char *fault = fault_of_sizes(problem);
    if (fault) return refuse(parser->cause, "%s", fault);
    if (!parse_fields(parser)) return false;
    place_arrays(problem);
    double largest =
        fmax(fmax(elements_allocated(&problem->a), elements_allocated(&problem->input)),
             elements_allocated(&problem->output));
    if (is_batch_case(problem) && largest > INT_MAX)
        return refuse(parser->cause, "a member's matrix must have at most %d elements", INT_MAX);
    return true;
}

bool parse_case(const char *line, struct problem *problem, struct label *cause) {
    /* A no-break space or a typographic dash would look right in any other message. */
    for (size_t i = 0; line[i]; i++)
        if (!isascii(line[i]))
            return refuse(cause, "column %zu holds a character that is not ASCII", i + 1);
    if (strlen(line) > MAX_CASE_LENGTH)
        return refuse(cause, "a case has at most %d characters", MAX_CASE_LENGTH);

    struct label words = label_of("%s", line);
    struct parser parser = {.problem = problem, .cause = cause};
    const char *name = strtok_r(words.text, BLANKS, &parser.rest);
    *problem = (struct problem){.routine = find_routine(name)};
    if (!problem->routine) return refuse(cause, "unknown routine '%s'; see tessera --help", name);
    advance(&parser);
    if (!parse_letters(&parser) || !parse_tiles(&parser) || !parse_sizes(&parser)) return false;
    return is_tile_case(problem) ? finish_tile_case(&parser) : finish_matrix_case(&parser);
}
