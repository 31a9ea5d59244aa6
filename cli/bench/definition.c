#include "definition.h"

#include <complex.h>
#include <float.h>
#include <math.h>

/* A value, and the sum of the magnitudes of the terms that it is made of. */
struct sum {
    number value;
    long double scale;
};

struct factor {
    const struct matrix *matrix;
    const void *array;
};

long double magnitude(number z) { return fabsl(creall(z)) + fabsl(cimagl(z)); }

static struct sum term(number a, number b) {
    return (struct sum){a * b, magnitude(a) * magnitude(b)};
}

static struct sum add(struct sum sum, long double weight, struct sum more) {
    return (struct sum){sum.value + weight * more.value, sum.scale + fabsl(weight) * more.scale};
}

static number stored(const struct operands *o, struct factor x, int64_t i, int64_t j) {
    size_t position = position_in(x.matrix, i, j);
    return element_at(&o->problem, x.array, position < o->period ? position : position % o->period);
}

static number element(const struct operands *o, struct factor x, int64_t i, int64_t j) {
    enum structure structure = x.matrix->structure;
    if (i == j && x.matrix->unit_diagonal) return 1;
    if (i == j && structure == HERMITIAN) return creall(stored(o, x, i, j));
    if (is_stored(x.matrix, i, j)) return stored(o, x, i, j);
    if (structure == GENERAL || structure == TRIANGULAR) return 0;
    return structure == HERMITIAN ? conjl(stored(o, x, j, i)) : stored(o, x, j, i);
}

static number element_of_op(const struct operands *o, struct factor x, int64_t i, int64_t j) {
    if (x.matrix->trans == 'N') return element(o, x, i, j);
    return x.matrix->trans == 'C' ? conjl(element(o, x, j, i)) : element(o, x, j, i);
}

static struct factor a_of(const struct operands *o) { return (struct factor){&o->problem.a, o->a}; }

static struct factor input_of(const struct operands *o) {
    return (struct factor){&o->problem.input, o->input ? o->input : o->a};
}

static number input(const struct operands *o, int64_t i, int64_t j) {
    return stored(o, input_of(o), i, j);
}

/* Element (i,j) of op(A) op(b), or of the product with A on the right. */
static struct sum product(const struct operands *o, struct factor b, int64_t i, int64_t j) {
    const struct problem *p = &o->problem;
    bool left = p->side == 'L';
    struct factor first = left ? a_of(o) : b, second = left ? b : a_of(o);
    int64_t centre = left ? i : j, k = reach(&p->a);
    struct sum sum = {0, 0};
    for (int64_t l = centre > k ? centre - k : 0; l <= centre + k && l < inner_size(p); l++)
        sum = add(sum, 1, term(element_of_op(o, first, i, l), element_of_op(o, second, l, j)));
    return sum;
}

static struct sum both_products(const struct operands *o, int64_t i, int64_t j) {
    struct sum mirrored = product(o, input_of(o), j, i);
    if (o->problem.output.structure == HERMITIAN) mirrored.value = conjl(mirrored.value);
    return add(product(o, input_of(o), i, j), 1, mirrored);
}

/* The value that would satisfy this element's equation, given the rest of the output. */
static struct sum solution(const struct operands *o, int64_t i, int64_t j) {
    struct factor x = {&o->problem.output, o->output};
    int64_t centre = o->problem.side == 'L' ? i : j;
    number diagonal = element_of_op(o, a_of(o), centre, centre);
    struct sum residual = add(term(1, input(o, i, j)), -1, product(o, x, i, j));
    return (struct sum){stored(o, x, i, j) + residual.value / diagonal,
                        residual.scale / cabsl(diagonal)};
}

static struct sum rotated(const struct operands *o, int64_t i, int64_t j) {
    return add(term(COSINE, input(o, i, j)), j ? -1 : 1, term(SINE, input(o, i, 1 - j)));
}

static const struct sum anything = {0, INFINITY};

/* (a, b) becomes (r, 0). r has the sign of a, or of b if that is real and larger. */
static struct sum rotg_result(const struct operands *o, int64_t i) {
    number a = input(o, 0, 0), b = input(o, 1, 0);
    number leader = o->problem.parts == 1 && cabsl(b) >= cabsl(a) ? b : a;
    number r = leader / cabsl(leader) * hypotl(cabsl(a), cabsl(b));
    /* c is real, and leaves the rest of its element as it was. */
    number c = creall(a / r) + cimagl(input(o, 2, 0)) * I;
    const struct sum results[] = {term(1, r), anything, term(1, c), term(1, conjl(b / r))};
    return results[i];
}

/* For d1 x^2 > d2 y^2, and no rescaling: the flag is 0, and H has a diagonal of ones. */
static struct sum rotmg_result(const struct operands *o, int64_t i) {
    number d1 = input(o, 0, 0), d2 = input(o, 1, 0), x = input(o, 2, 0), y = input(o, 3, 0);
    number h21 = -y / x, h12 = d2 * y / (d1 * x), u = 1 - h12 * h21;
    const struct sum results[] = {term(d1, 1 / u), term(d2, 1 / u), term(x, u),
                                  term(1, y),      term(1, 0),      anything,
                                  term(1, h21),    term(1, h12),    anything};
    return results[i];
}

static struct sum reduction(const struct operands *o, enum formula formula) {
    long double squares = 0, magnitudes = 0, largest = 0, place = 0;
    for (int i = 0; i < o->problem.n; i++) {
        number x = input(o, i, 0);
        long double size = o->problem.is_double ? (double)magnitude(x) : (float)magnitude(x);
        squares += creall(x) * creall(x) + cimagl(x) * cimagl(x);
        magnitudes += size;
        if (size > largest) largest = size, place = i + 1;
    }
    if (formula == IAMAX) return (struct sum){place, 0};
    return term(1, formula == NRM2 ? sqrtl(squares) : magnitudes);
}

static struct sum before_scaling(const struct operands *o, int64_t i, int64_t j) {
    enum formula formula = o->problem.routine->operation->formula;
    switch (formula) {
    case PRODUCT:
    case UPDATE: return product(o, input_of(o), i, j);
    case DOT: return add(product(o, input_of(o), i, j), o->problem.beta, term(1, 1));
    case UPDATE_TWICE: return both_products(o, i, j);
    case SOLVE: return solution(o, i, j);
    case AXPY: return term(1, input(o, i, j));
    case COPY:
    case SCALE: return (struct sum){input(o, i, j), 0};
    case SWAP: return (struct sum){input(o, i, 1 - j), 0};
    case ROTATE: return rotated(o, i, j);
    case MAKE_ROTATION: return rotg_result(o, i);
    case MAKE_MODIFIED: return rotmg_result(o, i);
    default: return reduction(o, formula);
    }
}

int64_t terms_per_element(const struct problem *problem) {
    if (problem->routine->operation->returns != RETURNS_STATUS) return problem->n;
    if (problem->a.rows == 0) return 1;
    int64_t band = reach(&problem->a) + 1;
    return band < inner_size(problem) ? band : inner_size(problem);
}

/* The tolerance is (4 + sqrt(terms)) eps times the sum of the terms' magnitudes. Rounding errors
 * of random sign stay far below that, and the worst-case bound, with terms in place of its root,
 * would let a long sum of floats lose a whole term. */
struct expectation expect(const struct operands *o, int64_t i, int64_t j) {
    const struct problem *p = &o->problem;
    struct factor addend = {&p->output, o->addend};
    if (!is_stored(&p->output, i, j)) return (struct expectation){stored(o, addend, i, j), 0};
    struct sum sum = add((struct sum){0, 0}, p->alpha, before_scaling(o, i, j));
    if (o->addend) sum = add(sum, p->beta, term(1, element(o, addend, i, j)));
    bool in_double = p->is_double || p->routine->operation->returns == RETURNS_DOUBLE;
    double roundings = 4 + sqrt((double)terms_per_element(p));
    return (struct expectation){sum.value,
                                roundings * (in_double ? DBL_EPSILON : FLT_EPSILON) * sum.scale};
}
