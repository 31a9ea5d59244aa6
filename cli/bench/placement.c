#include "placement.h"

#include <stdio.h>
#include <string.h>

static struct field make_field(enum field_kind kind, char letter, char array, int64_t usual) {
    static const char *const stems[] = {
        [LEADING_DIMENSION] = "ld", [INCREMENT] = "inc", [OFFSET] = "off"};
    struct field field = {.kind = kind, .array = array, .usual = usual};
    snprintf(field.name, sizeof field.name, "%.3s%c", stems[kind], letter);
    return field;
}

/* As in the standard, vectors are x and y, and matrices a, b and c, in the order of the arguments;
 * but syrk and herk go from a to c. */
int list_fields(const struct problem *problem, struct field fields[MAX_FIELDS]) {
    const struct operation *operation = problem->routine->operation;
    if (works_on_tiles(operation) || is_batch_case(problem) || !works_in_place(problem)) return 0;
    struct field offsets[MAX_FIELDS / 2];
    int count = 0, arrays = 0;
    char next_vector = 'x', next_matrix = 'a';
    for (const char *at = operation->arguments; (at = strpbrk(at, "ABCY")); at++) {
        char *next = at[1] == 'i' ? &next_vector : &next_matrix, letter = (*next)++;
        if (letter == 'b' && *at == 'C' && problem->has_addend) letter = 'c';
        if (at[1] == 'i') fields[count++] = make_field(INCREMENT, letter, *at, 1);
        if (at[1] == 'l')
            fields[count++] =
                make_field(LEADING_DIMENSION, letter, *at, matrix_of(problem, *at)->ld);
        offsets[arrays++] = make_field(OFFSET, letter, *at, 0);
    }
    for (int i = 0; i < arrays; i++) fields[count++] = offsets[i];
    return count;
}

bool may_run_backwards(const struct operation *operation) {
    enum formula formula = operation->formula;
    return formula != SCALE && formula != NRM2 && formula != ASUM && formula != IAMAX;
}

static void apply_field(struct problem *p, const struct field *field, int value) {
    struct matrix *matrix = (struct matrix *)matrix_of(p, field->array);
    int column = field->array == 'Y';
    if (field->kind == LEADING_DIMENSION) matrix->ld = value;
    if (field->kind == INCREMENT) set_increment(matrix, column, value);
    if (field->kind == OFFSET) set_offset(matrix, column, value);
}

void place_arrays(struct problem *problem) {
    struct field fields[MAX_FIELDS];
    int count = list_fields(problem, fields), *values = problem->placement;
    for (int i = 0; i < count; i++)
        if (values[i] == fields[i].usual) values[i] = 0;
    if (!has_placement(problem)) return;
    for (int i = 0; i < count; i++)
        apply_field(problem, &fields[i], values[i] ? values[i] : (int)fields[i].usual);

    /* An input that is no argument is A again, or else what the output holds before the call. */
    const struct operation *operation = problem->routine->operation;
    if (takes(operation, 'B')) return;
    char trans = problem->input.trans;
    problem->input = problem->has_input ? problem->output : problem->a;
    problem->input.trans = trans;
}

bool has_placement(const struct problem *problem) {
    for (int i = 0; i < MAX_FIELDS; i++)
        if (problem->placement[i]) return true;
    return false;
}
