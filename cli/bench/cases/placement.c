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
 * but syrk and herk go from a to c. So does LAPACK's ormqr. The offsets come last. */
int list_fields(const struct problem *problem, struct field fields[MAX_FIELDS]) {
    const struct operation *operation = problem->routine->operation;
    if (operation->batch || !works_in_place(operation)) return 0;
    struct field offsets[MAX_FIELDS / 2];
    int count = 0;
    int arrays = 0;
    const char *vector_letters = "xy";
    bool has_diagonals_for_a = is_lapack(operation) && operation->storage == DIAGONAL_MAJOR;
    const char *matrix_letters = has_diagonals_for_a ? "b" : "abc";
    for (const char *code = operation->arguments; *code; code++) {
        if (!strchr("ABCY", *code)) continue;
        const char *letter = code[1] == 'i' ? vector_letters++ : matrix_letters++;
        if (*letter == 'b' && *code == 'C' && (problem->has_addend || is_lapack(operation)))
            letter++;
        if (code[1] == 'i') fields[count++] = make_field(INCREMENT, *letter, *code, 1);
        if (code[1] == 'l')
            fields[count++] =
                make_field(LEADING_DIMENSION, *letter, *code, matrix_of(problem, *code)->ld);
        offsets[arrays++] = make_field(OFFSET, *letter, *code, 0);
    }
    for (int i = 0; i < arrays; i++) fields[count++] = offsets[i];
    return count;
}

bool may_run_backwards(const struct operation *operation) {
    enum formula formula = operation->formula;
    return formula != SCALE && formula != NRM2 && formula != ASUM && formula != IAMAX &&
           formula != MAKE_REFLECTOR;
}

static void apply_field(struct problem *p, const struct field *field, int value) {
    struct matrix *matrix = (struct matrix *)matrix_of(p, field->array);
    int column = column_of(field->array);
    if (field->kind == LEADING_DIMENSION) matrix->ld = value;
    if (field->kind == INCREMENT) set_increment(matrix, column, value);
    if (field->kind == OFFSET) set_offset(matrix, column, value);
}

void place_arrays(struct problem *problem) {
    struct field fields[MAX_FIELDS];
    int count = list_fields(problem, fields);
    int *values = problem->placement;
    for (int i = 0; i < count; i++)
        if (values[i] == fields[i].usual) values[i] = 0;
    if (!has_placement(problem)) return;
    for (int i = 0; i < count; i++)
        apply_field(problem, &fields[i], values[i] ? values[i] : (int)fields[i].usual);

    /* An input that is no argument is A again, or else what the output holds before the call. */
    if (!takes(problem->routine->operation, 'B') && !is_lapack_case(problem)) {
        char trans = problem->input.trans;
        problem->input = problem->has_input ? problem->output : problem->a;
        problem->input.trans = trans;
    }
    count_bytes(problem);
}

bool has_placement(const struct problem *problem) {
    for (int i = 0; i < MAX_FIELDS; i++)
        if (problem->placement[i]) return true;
    return false;
}
