#include "problem.h"

#include "lapack.h"
#include "placement.h"
#include "tiles.h"

#include <string.h>

/* rotg has four scalars, and rotmg four and an array of five. */
enum { ROTG_ELEMENTS = 4, ROTMG_ELEMENTS = 9 };

/* The case's letter of one of these kinds. */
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

struct matrix structured_matrix(const struct problem *p, int order) {
    const struct operation *operation = p->routine->operation;
    bool banded = operation->storage == BAND || operation->storage == DIAGONAL_MAJOR;
    if (operation->structure == GENERAL && !banded) return general_matrix('N', p->m, p->n);
    int k = banded ? p->k : order - 1;
    bool both_halves = operation->structure == GENERAL;
    return square_matrix(operation->structure, operation->storage, order,
                         both_halves || p->uplo == 'L' ? k : 0,
                         both_halves || p->uplo == 'U' ? k : 0);
}

/* How a routine turns over the operand that it has no letter for. */
static char mirror_of(const struct problem *p) {
    const struct operation *operation = p->routine->operation;
    return operation->conjugates || operation->structure == HERMITIAN ? 'C' : 'T';
}

/* Shapes the operands of a formula, where they are not one vector of n as both input and output.
 * Returns the number of multiply-adds of elements. One with a real factor and a complex one counts
 * as a half. */
typedef double shaper(struct problem *p);

static double shape_product(struct problem *p) {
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

    double factors = elements_used(&p->a);
    if (p->a.structure == SYMMETRIC || p->a.structure == HERMITIAN)
        factors = 2 * factors - (double)p->a.rows;
    return factors * (double)(p->side == 'L' ? p->output.columns : p->output.rows);
}

static double shape_update(struct problem *p) {
    char other_trans = 'N';
    if (p->trans == 'N') other_trans = mirror_of(p);
    p->a = general_matrix(p->trans, p->m, p->k);
    p->input = general_matrix(letter_or(p, "b", other_trans), p->k, p->n);
    p->output = structured_matrix(p, p->n);
    p->has_input = takes(p->routine->operation, 'B');
    p->has_addend = true;
    return elements_used(&p->output) * p->k;
}

static double shape_two_updates(struct problem *p) { return 2 * shape_update(p); }

/* Its cost is that of a move, without flops. */
static double shape_geam(struct problem *p) {
    char transb = letter_or(p, "B", 'N');
    p->has_input = transb != '0';
    if (!p->has_input) transb = 'N';
    p->a = general_matrix(p->trans, p->m, p->n);
    p->input = general_matrix(transb, p->m, p->n);
    p->output = general_matrix('N', p->m, p->n);
    return 0;
}

static double shape_copy(struct problem *p) {
    p->has_addend = true;
    return 0;
}

static double shape_axpy(struct problem *p) { return shape_copy(p) + p->n; }

static double shape_swap(struct problem *p) {
    p->input = general_matrix('N', p->n, 2);
    p->input.ld = whole_lines(p->n);
    p->output = p->input;
    return 0;
}

static double shape_rotation(struct problem *p) {
    return shape_swap(p) + 2.0 * p->n / (double)parts_of(p->type);
}

static double shape_scalars(struct problem *p) {
    p->input = p->output = vector(formula_of(p) == MAKE_ROTATION ? ROTG_ELEMENTS : ROTMG_ELEMENTS);
    return 0;
}

static double shape_dot(struct problem *p) {
    p->a = general_matrix(mirror_of(p), 1, p->n);
    return p->n;
}

static double shape_norm(struct problem *p) { return p->n / (double)parts_of(p->type); }

static double shape_without_products(struct problem *p) {
    (void)p;
    return 0;
}

static shaper *const shapes[] = {
    [PRODUCT] = shape_product,
    [SOLVE] = shape_product,
    [UPDATE] = shape_update,
    [UPDATE_TWICE] = shape_two_updates,
    [GEAM] = shape_geam,
    [COPY] = shape_copy,
    [SCALE] = shape_without_products,
    [AXPY] = shape_axpy,
    [SWAP] = shape_swap,
    [ROTATE] = shape_rotation,
    [MAKE_ROTATION] = shape_scalars,
    [MAKE_MODIFIED] = shape_scalars,
    [DOT] = shape_dot,
    [NRM2] = shape_norm,
    [ASUM] = shape_without_products,
    [IAMAX] = shape_without_products,
};

/* An output that is multiplied over and over must keep its magnitude. With beta below 1 it
 * converges, and with beta 1 it grows only linearly. geam does not read its output. */
static void choose_scalars(struct problem *p) {
    const struct operation *operation = p->routine->operation;
    if (operation->formula == GEAM) {
        double imaginary = ref_is_complex(p->type) ? 0.5 : 0;
        p->alpha = (struct ref_value){0.75, imaginary};
        if (p->has_input) p->beta = (struct ref_value){-1.5, imaginary};
        return;
    }
    p->alpha.re = takes(operation, 'a') && p->has_addend ? 1.5 : 1;
    if (operation->formula == SCALE) p->alpha.re = -1;
    if (takes(operation, 'b'))
        p->beta.re = letter_or(p, "z", 'B') == '0' ? 0 : 0.5;
    else if (p->has_addend && operation->formula != COPY)
        p->beta.re = 1;
}

static double shape_blas(struct problem *p) {
    p->input = p->output = vector(p->n);
    p->has_input = true;
    double multiply_adds = shapes[formula_of(p)](p);
    if (is_function(p)) p->output = vector(1);
    choose_scalars(p);
    return multiply_adds;
}

void derive_shape(struct problem *p) {
    p->rival = p->routine->operation->rival;
    p->type = p->routine->type;
    p->side = letter_or(p, "s", 'L');
    p->uplo = letter_or(p, "u", 'L');
    p->trans = letter_or(p, "tTCa", 'N');
    p->diag = letter_or(p, "d", 'N');
    p->n = size_or(p, 'n', 1);
    p->m = size_or(p, 'm', p->n);
    p->k = size_or(p, 'k', 1);
    p->members = size_or(p, 'c', 1);
    p->sides = size_or(p, 'r', 1);
    p->backward = letter_or(p, "f", 'F') == 'B';
    p->rowwise = letter_or(p, "v", 'C') == 'R' || factoring_of(p) == BY_LQ;
    double multiply_adds = is_lapack_case(p) ? shape_lapack(p) : shape_blas(p);

    /* A multiply-add is 2 flops, and a complex one is four real ones. */
    p->cost.flops = (ref_is_complex(p->type) ? 8 : 2) * multiply_adds * p->members;
    count_bytes(p);
}

void count_bytes(struct problem *p) {
    if (is_lapack_case(p)) {
        count_lapack_bytes(p);
        return;
    }
    double allocated = elements_allocated(&p->a) + elements_allocated(&p->output);
    double read = elements_used(&p->a);
    if (p->has_input) {
        allocated += elements_allocated(&p->input);
        read += elements_used(&p->input);
    }
    if (p->has_addend) {
        allocated += elements_allocated(&p->output);
        if (!ref_is_zero(p->beta)) read += elements_used(&p->output);
    }
    double element = (double)bytes_of(p->type);
    double lists = is_batch_case(p) ? 3 * sizeof(void *) : 0;
    p->cost.bytes_allocated = (allocated * element + lists) * p->members;
    p->cost.bytes_read = read * element * p->members;
    p->cost.bytes_written = elements_used(&p->output) * element * p->members;
}

double bytes_of_output(const struct problem *p) {
    return elements_allocated(&p->output) * (double)bytes_of(p->type) * p->members;
}

bool does_nothing(const struct problem *problem) {
    if (is_lapack_case(problem)) return problem->diag == 'U' && problem->n == 1;
    return problem->a.unit_diagonal && reach(&problem->a) == 0 &&
           works_in_place(problem->routine->operation);
}

struct label name_case(const struct problem *problem) {
    const struct operation *operation = problem->routine->operation;
    struct label name = label_of("%s", problem->routine->name);
    if (*operation->letters || !operation->tiles) append(&name, " %s", problem->letters);
    for (int i = 0; i < operation->tiles; i++)
        append(&name, " %s", spell_tile_operand(&problem->tiles[i]).text);
    for (int i = 0; operation->sizes[i]; i++) append(&name, " %d", problem->sizes[i]);
    struct field fields[MAX_FIELDS];
    int count = list_fields(problem, fields);
    for (int i = 0; i < count; i++)
        if (problem->placement[i]) append(&name, " %s=%d", fields[i].name, problem->placement[i]);
    return name;
}

const struct matrix *matrix_of(const struct problem *problem, char array) {
    if (array == 'A') return &problem->a;
    return array == 'B' ? &problem->input : &problem->output;
}
