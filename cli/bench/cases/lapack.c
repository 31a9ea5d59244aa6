#include "lapack.h"

#include <string.h>
#include <sys/param.h>

int64_t longest_side(const struct problem *p) { return MAX(MAX(p->m, p->n), p->sides); }

/* Of the reflectors that are applied or made into a block. */
static int order_of_reflectors(const struct problem *p) { return p->side == 'L' ? p->m : p->n; }

bool is_given_reflectors(const struct problem *p) {
    enum formula formula = formula_of(p);
    return formula == FORM_Q || formula == APPLY_Q || formula == MAKE_BLOCK ||
           formula == APPLY_BLOCK;
}

const char *fault_of_sizes(const struct problem *p) {
    if (formula_of(p) == FORM_Q) {
        if (p->rowwise) return p->m > p->n ? "m must be at most n" : NULL;
        return p->n > p->m ? "n must be at most m" : NULL;
    }
    if (!is_given_reflectors(p) || p->k <= order_of_reflectors(p)) return NULL;
    bool has_m = takes(p->routine->operation, 'm');
    return has_m && p->side == 'L' ? "k must be at most m" : "k must be at most n";
}

/* ---- Multiply-adds, by the leading terms of the textbook's methods ---- */

static double work_of_qr(const struct problem *p) {
    double steps = MIN(p->m, p->n);
    return steps * steps * (MAX(p->m, p->n) - steps / 3);
}

/* A band is counted without exchanges, and a method that keeps symmetry does half the work. */
static double work_of_factoring(const struct problem *p) {
    enum factoring factoring = factoring_of(p);
    if (factoring == BY_QR || factoring == BY_LQ || factoring == BY_PIVOTED_QR)
        return work_of_qr(p);
    double width = MIN(p->k, p->n);
    double lu = p->a.storage == FULL ? work_of_qr(p) / 2 : width * width * (p->n - 2 * width / 3);
    return factoring == BY_LU ? lu : lu / 2;
}

/* A symmetric matrix's factor is used twice. */
static double work_of_solving(const struct problem *p) {
    const struct matrix a = given_matrix(p);
    bool is_half = a.structure == SYMMETRIC || a.structure == HERMITIAN;
    return elements_used(&a) * (is_half ? 2 : 1) * p->sides;
}

static double work_of_reflecting(double order, double count, double vectors) {
    return (2 * order - count) * count * vectors;
}

/* ---- Shapes ---- */

static bool has_room_for_fill(const struct problem *p) {
    return factoring_of(p) == BY_LU && p->routine->operation->storage == BAND;
}

struct matrix given_matrix(const struct problem *p) {
    struct matrix a = p->a;
    if (has_room_for_fill(p) && formula_of(p) != SOLVE_BY_FACTORS) a.above = a.below;
    return a;
}

static void shape_a(struct problem *p) {
    p->a = has_room_for_fill(p) ? square_matrix(GENERAL, BAND, p->n, p->k, 2 * (int64_t)p->k)
                                : structured_matrix(p, p->n);
    p->pivot_count = factoring_of(p) == BY_PIVOTED_QR ? p->n : MIN(p->m, p->n);
    p->tau_count = MIN(p->m, p->n);
}

static double shape_factor(struct problem *p) {
    shape_a(p);
    return work_of_factoring(p);
}

static double shape_solve(struct problem *p) {
    shape_a(p);
    p->input = general_matrix('N', p->n, p->sides);
    return work_of_solving(p);
}

static double shape_factor_and_solve(struct problem *p) {
    double solving = shape_solve(p);
    return solving + work_of_factoring(p);
}

/* Inverting a triangle takes n^3/6, and so does lauum. potri does both. A batch's getri has C. */
static double shape_inverse(struct problem *p) {
    shape_a(p);
    p->output = p->a;
    double triangle = (double)p->n * p->n * p->n / 6;
    if (factoring_of(p) == BY_LU) return 4 * triangle;
    return formula_of(p) == INVERT && factoring_of(p) == BY_CHOLESKY ? 2 * triangle : triangle;
}

static double shape_exchanges(struct problem *p) {
    shape_a(p);
    p->pivot_count = p->m;
    return 0;
}

static double shape_q(struct problem *p) {
    shape_a(p);
    return work_of_qr(p);
}

static double shape_least_squares(struct problem *p) {
    shape_a(p);
    int longer = MAX(p->m, p->n);
    double steps = MIN(p->m, p->n);
    p->input = general_matrix('N', longer, p->sides);
    return work_of_qr(p) + work_of_reflecting(longer, steps, p->sides) +
           steps * steps / 2 * p->sides;
}

static double shape_reflector(struct problem *p) {
    p->input = general_matrix('N', p->n, 1);
    p->tau_count = 1;
    return p->n / (double)parts_of(p->type);
}

/* The reflectors are A, the triangle of their block is B, and they are applied to C. */
static double shape_reflection(struct problem *p) {
    int order = order_of_reflectors(p);
    p->a = p->rowwise ? general_matrix('N', p->k, order) : general_matrix('N', order, p->k);
    p->input = square_matrix(TRIANGULAR, FULL, p->k, p->backward ? p->k - 1 : 0,
                             p->backward ? 0 : p->k - 1);
    p->output = general_matrix('N', p->m, p->n);
    p->tau_count = p->k;
    if (formula_of(p) == MAKE_BLOCK) return (double)p->k * p->k * (order / 2.0 - p->k / 6.0);
    return work_of_reflecting(order, p->k, p->side == 'L' ? p->n : p->m);
}

/* A formula lists each array that it would write, also one that only some of its routines take. */
static const struct {
    double (*shape)(struct problem *p);
    const char *written;
} formulas[] = {
    [FACTOR] = {shape_factor, "APT"},
    [SOLVE_BY_FACTORS] = {shape_solve, "B"},
    [FACTOR_AND_SOLVE] = {shape_factor_and_solve, "ABPE"},
    [INVERT] = {shape_inverse, "A"},
    [INVERT_INTO] = {shape_inverse, "C"},
    [MULTIPLY_TRIANGLES] = {shape_inverse, "A"},
    [EXCHANGE_ROWS] = {shape_exchanges, "A"},
    [LEAST_SQUARES] = {shape_least_squares, "AB"},
    [FORM_Q] = {shape_q, "A"},
    [APPLY_Q] = {shape_reflection, "C"},
    [MAKE_REFLECTOR] = {shape_reflector, "BT"},
    [MAKE_BLOCK] = {shape_reflection, "B"},
    [APPLY_BLOCK] = {shape_reflection, "C"},
};

bool overwrites(const struct problem *p, char array) {
    return strchr(formulas[formula_of(p)].written, array);
}

double shape_lapack(struct problem *p) {
    const struct operation *operation = p->routine->operation;
    double multiply_adds = formulas[formula_of(p)].shape(p);
    if (!takes(operation, 'B')) p->input = (struct matrix){0};
    if (!takes(operation, 'C')) p->output = (struct matrix){0};
    if (!takes(operation, 'P')) p->pivot_count = 0;
    if (!takes(operation, 'T') && !takes(operation, 'E')) p->tau_count = 0;
    return multiply_adds;
}

/* A worker keeps every array a second time, as it was given. Pivots and tau count only as memory.
 */
void count_lapack_bytes(struct problem *p) {
    double allocated = (double)p->pivot_count + p->tau_count;
    double read = 0;
    double written = 0;
    for (const char *code = "ABC"; *code; code++) {
        const struct matrix matrix = *code == 'A' ? given_matrix(p) : *matrix_of(p, *code);
        bool is_written = overwrites(p, *code);
        bool is_only_written =
            is_written && (formula_of(p) == MAKE_BLOCK || formula_of(p) == INVERT_INTO);
        allocated += elements_allocated(&matrix);
        if (!is_only_written) read += elements_used(&matrix);
        if (is_written) written += elements_used(&matrix);
    }
    double element = (double)bytes_of(p->type);
    double lists_and_info = is_batch_case(p) ? 3 * sizeof(void *) : 0;
    double probes = PROBE_VECTORS * (double)longest_side(p) * sizeof(struct ref_sum);
    p->cost.bytes_allocated = (allocated * element + lists_and_info) * p->members +
                              allocated * element * MIN(p->members, DISTINCT_MEMBERS) + probes;
    p->cost.bytes_read = read * element * p->members;
    p->cost.bytes_written = written * element * p->members;
}
