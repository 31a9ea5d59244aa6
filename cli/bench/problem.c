#include "problem.h"

#include "placement.h"
#include "tile/problem.h"

#include <stdio.h>
#include <string.h>

/* rotg has four scalars, and rotmg four and an array of five. */
enum { ROTG_ELEMENTS = 4, ROTMG_ELEMENTS = 9 };

static char letter_or(const struct problem *problem, const char *codes, char absent) {
    const char *letters = problem->routine->operation->letters;
    const char *found = strpbrk(letters, codes);
    if (!found) return absent;
    return problem->letters[found - letters];
}

static int size_or(const struct problem *problem, char name, int absent) {
    const char *names = problem->routine->operation->sizes;
    const char *found = strchr(names, name);
    return found ? problem->sizes[found - names] : absent;
}

static struct matrix vector(int64_t length) { return general_matrix('N', length, 1); }

static struct matrix structured_matrix(const struct problem *p, int order) {
    const struct operation *operation = p->routine->operation;
    bool banded = operation->storage == BAND || operation->storage == DIAGONAL_MAJOR;
    if (operation->structure == GENERAL && !banded) return general_matrix('N', p->m, p->n);
    int k = banded ? p->k : order - 1;
    bool both_halves = operation->structure == GENERAL;
    return square_matrix(operation->structure, operation->storage, order,
                         both_halves || p->uplo == 'L' ? k : 0,
                         both_halves || p->uplo == 'U' ? k : 0);
}

static void shape_product(struct problem *p) {
    p->a = structured_matrix(p, p->side == 'L' ? p->m : p->n);
    p->a.trans = p->trans;
    p->a.unit_diagonal = p->diag == 'U';
    if (strchr(p->routine->operation->letters, 's')) {
        p->input = p->output = general_matrix('N', p->m, p->n);
    } else {
        p->input = vector(p->trans == 'N' ? p->n : p->m);
        p->output = vector(p->trans == 'N' ? p->m : p->n);
    }
    p->has_addend = takes(p->routine->operation, 'b');
}

static void shape_update(struct problem *p, char mirror) {
    char other_trans = 'N';
    if (p->trans == 'N') other_trans = mirror;
    p->a = general_matrix(p->trans, p->m, p->k);
    p->input = general_matrix(letter_or(p, "b", other_trans), p->k, p->n);
    p->output = structured_matrix(p, p->n);
    p->has_input = takes(p->routine->operation, 'B');
    p->has_addend = true;
}

static void shape_operands(struct problem *p) {
    const struct operation *operation = p->routine->operation;
    char mirror = operation->conjugates || operation->structure == HERMITIAN ? 'C' : 'T';
    p->input = p->output = vector(p->n);
    p->has_input = true;
    switch (operation->formula) {
    case PRODUCT:
    case SOLVE: shape_product(p); break;
    case UPDATE:
    case UPDATE_TWICE: shape_update(p, mirror); break;
    case COPY:
    case AXPY: p->has_addend = true; break;
    case SWAP:
    case ROTATE:
        p->input = general_matrix('N', p->n, 2);
        p->input.ld = whole_lines(p->n);
        p->output = p->input;
        break;
    case MAKE_ROTATION: p->input = p->output = vector(ROTG_ELEMENTS); break;
    case MAKE_MODIFIED: p->input = p->output = vector(ROTMG_ELEMENTS); break;
    case DOT: p->a = general_matrix(mirror, 1, p->n); break;
    default: break;
    }
    if (operation->returns != RETURNS_STATUS) p->output = vector(1);
}

/* An output that is multiplied over and over must keep its magnitude. With beta below 1 it
 * converges, and with beta 1 it grows only linearly. */
static void choose_scalars(struct problem *p) {
    const struct operation *operation = p->routine->operation;
    p->alpha = takes(operation, 'a') && p->has_addend ? 1.5 : 1;
    p->beta = takes(operation, 'b') ? 0.5 : p->has_addend && operation->formula != COPY;
    if (operation->formula == SCALE) p->alpha = -1;
    if (letter_or(p, "z", 'B') == '0') p->beta = 0;
}

void derive_shape(struct problem *problem) {
    char type = problem->routine->type;
    problem->rival = problem->routine->operation->rival;
    problem->parts = type == 'c' || type == 'z' ? 2 : 1;
    problem->is_double = type == 'd' || type == 'z';
    problem->type = (int)strcspn(TYPE_LETTERS, (const char[]){type, '\0'});

    problem->side = letter_or(problem, "s", 'L');
    problem->uplo = letter_or(problem, "u", 'L');
    problem->trans = letter_or(problem, "tTCa", 'N');
    problem->diag = letter_or(problem, "d", 'N');
    problem->n = size_or(problem, 'n', 1);
    problem->m = size_or(problem, 'm', problem->n);
    problem->k = size_or(problem, 'k', 1);
    problem->members = size_or(problem, 'c', 1);
    shape_operands(problem);
    choose_scalars(problem);
}

bool is_tile_case(const struct problem *problem) { return problem->tiles[0].format; }

bool is_batch_case(const struct problem *problem) { return problem->routine->operation->batch; }

struct label name_case(const struct problem *problem) {
    struct label label;
    char *end = stpcpy(label.text, problem->routine->name);
    if (!is_tile_case(problem) || problem->letters[0] != '-')
        end += sprintf(end, " %s", problem->letters);
    for (int i = 0; i < count_tiles(problem->routine->operation); i++)
        end += sprintf(end, " %s", spell_tile_operand(&problem->tiles[i]).text);
    for (int i = 0; problem->routine->operation->sizes[i]; i++)
        end += sprintf(end, " %d", problem->sizes[i]);
    struct field fields[MAX_FIELDS];
    for (int i = 0, count = list_fields(problem, fields); i < count; i++)
        if (problem->placement[i])
            end += sprintf(end, " %s=%d", fields[i].name, problem->placement[i]);
    return label;
}

const struct matrix *matrix_of(const struct problem *problem, char array) {
    return array == 'A' ? &problem->a : array == 'B' ? &problem->input : &problem->output;
}

bool works_in_place(const struct problem *problem) {
    return problem->rival != RIVAL_COPY && problem->rival != RIVAL_STREAM;
}

size_t element_bytes(const struct problem *problem) {
    return (size_t)problem->parts * (problem->is_double ? sizeof(double) : sizeof(float));
}

int64_t inner_size(const struct problem *problem) {
    return problem->a.trans == 'N' ? problem->a.columns : problem->a.rows;
}

double bytes_allocated(const struct problem *problem) {
    if (is_tile_case(problem)) return problem->tile_bytes.allocated;
    double elements = elements_allocated(&problem->a) +
                      problem->has_input * elements_allocated(&problem->input) +
                      (1 + problem->has_addend) * elements_allocated(&problem->output);
    /* A batch has three lists too. */
    double lists = is_batch_case(problem) ? 3 * sizeof(void *) : 0;
    return (elements * (double)element_bytes(problem) + lists) * problem->members;
}

double bytes_read(const struct problem *problem) {
    if (is_tile_case(problem)) return problem->tile_bytes.read;
    bool reads_addend = problem->has_addend && problem->beta != 0;
    double elements = elements_used(&problem->a) +
                      problem->has_input * elements_used(&problem->input) +
                      reads_addend * elements_used(&problem->output);
    return elements * (double)element_bytes(problem) * problem->members;
}

double bytes_written(const struct problem *problem) {
    if (is_tile_case(problem)) return problem->tile_bytes.written;
    return elements_used(&problem->output) * (double)element_bytes(problem) * problem->members;
}

/* Of two elements. A real number times a complex one is half of a complex one. */
static double multiply_adds(const struct problem *p) {
    double in_a = elements_used(&p->a), in_output = elements_used(&p->output);
    if (p->a.structure == SYMMETRIC || p->a.structure == HERMITIAN)
        in_a = 2 * in_a - (double)p->a.rows;
    switch (p->routine->operation->formula) {
    case PRODUCT:
    case SOLVE: return in_a * (double)(p->side == 'L' ? p->output.columns : p->output.rows);
    case UPDATE: return in_output * p->k;
    case UPDATE_TWICE: return 2 * in_output * p->k;
    case AXPY:
    case DOT: return p->n;
    case NRM2: return (double)p->n / p->parts;
    case ROTATE: return in_output / p->parts;
    default: return 0;
    }
}

/* A multiply-add is 2 flops, and a complex one is four real ones. */
double flops(const struct problem *problem) {
    if (is_tile_case(problem)) return 2.0 * problem->m * problem->n * problem->k;
    return 2 * multiply_adds(problem) * problem->parts * problem->parts * problem->members;
}
