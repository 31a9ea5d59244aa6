#include "check.h"

#include <complex.h>
#include <float.h>
#include <math.h>
#include <stdio.h>

/* A result of more products than this is sampled, which keeps a check to some 20 ms. */
enum { PRODUCT_BUDGET = 500000, FEWEST_SAMPLES = 64 };

typedef long double _Complex number;

struct expectation {
    number value;
    long double tolerance;
};

static long double magnitude(number z) { return fabsl(creall(z)) + fabsl(cimagl(z)); }

static bool is_stored(const struct problem *problem, int i, int j) {
    return problem->uplo == 'U' ? i <= j : i >= j;
}

static number given(const struct operands *operands, const void *array, size_t position) {
    return element_at(&operands->problem, array, position % operands->period);
}

/* A(i,j), for i and j within the band. */
static number element_of_a(const struct operands *operands, int i, int j) {
    const struct problem *problem = &operands->problem;
    enum structure structure = problem->routine->operation->structure;
    if (i == j && problem->diag == 'U') return 1;
    if (is_stored(problem, i, j)) {
        number stored = given(operands, operands->a, position_in_a(problem, i, j));
        return i == j && structure == HERMITIAN ? creall(stored) : stored;
    }
    if (structure == TRIANGULAR) return 0;
    number mirrored = given(operands, operands->a, position_in_a(problem, j, i));
    return structure == HERMITIAN ? conjl(mirrored) : mirrored;
}

static number element_of_op_a(const struct operands *operands, int i, int j) {
    if (operands->problem.trans == 'N') return element_of_a(operands, i, j);
    number transposed = element_of_a(operands, j, i);
    return operands->problem.trans == 'C' ? conjl(transposed) : transposed;
}

static number element_of_input(const struct operands *operands, int i, int j) {
    const struct problem *problem = &operands->problem;
    return given(operands, operands->input, (size_t)i + (size_t)j * (size_t)problem->rows);
}

/* The tolerance is (4 + sqrt(terms)) eps times the sum of the terms' magnitudes. Rounding errors
 * of random sign stay far below that, and the worst-case bound, with terms in place of its root,
 * would let a long sum of floats lose a whole term. */
static struct expectation expect(const struct operands *operands, size_t position) {
    const struct problem *problem = &operands->problem;
    int i = (int)(position % (size_t)problem->rows), j = (int)(position / (size_t)problem->rows);
    bool left = problem->side == 'L';
    int centre = left ? i : j, k = bandwidth(problem);
    int first = centre > k ? centre - k : 0;
    int last = centre < problem->order - k ? centre + k : problem->order - 1;

    number sum = 0;
    long double scale = 0;
    for (int l = first; l <= last; l++) {
        number a = left ? element_of_op_a(operands, i, l) : element_of_op_a(operands, l, j);
        number b = left ? element_of_input(operands, l, j) : element_of_input(operands, i, l);
        sum += a * b;
        scale += magnitude(a) * magnitude(b);
    }
    if (operands->addend) {
        number addend = given(operands, operands->addend, position);
        sum = ALPHA * sum + BETA * addend;
        scale = ALPHA * scale + BETA * magnitude(addend);
    }
    double epsilon = problem->is_double ? DBL_EPSILON : FLT_EPSILON;
    return (struct expectation){sum, (4 + sqrt(k + 1)) * epsilon * scale};
}

static number actual(const struct operands *operands, size_t position) {
    return element_at(&operands->problem, operands->output, position);
}

static bool is_right(const struct operands *operands, size_t position) {
    struct expectation expected = expect(operands, position);
    return magnitude(actual(operands, position) - expected.value) <= expected.tolerance;
}

/* Looks at every element for NaN and infinity; then closely at the corners, and at one element
 * from each of many equal stretches. Returns count if none is wrong. */
static size_t find_wrong_element(const struct operands *operands, size_t count) {
    const struct problem *problem = &operands->problem;
    for (size_t position = 0; position < count; position++)
        if (!isfinite(magnitude(actual(operands, position)))) return position;

    size_t rows = (size_t)problem->rows;
    const size_t corners[] = {0, rows - 1, count - rows, count - 1};
    for (size_t i = 0; i < sizeof corners / sizeof *corners; i++)
        if (!is_right(operands, corners[i])) return corners[i];

    size_t samples = FEWEST_SAMPLES + PRODUCT_BUDGET / (size_t)(bandwidth(problem) + 1);
    size_t stretch = (count + samples - 1) / samples;
    uint64_t state = 0;
    for (size_t start = 0; start < count; start += stretch) {
        size_t position = (start + next_random(&state) % stretch) % count;
        if (!is_right(operands, position)) return position;
    }
    return count;
}

static struct label spell(const struct problem *problem, number z) {
    struct label label;
    int digits = problem->is_double ? DBL_DECIMAL_DIG : FLT_DECIMAL_DIG;
    if (problem->parts == 1)
        snprintf(label.text, sizeof label.text, "%.*Lg", digits, creall(z));
    else
        snprintf(label.text, sizeof label.text, "%.*Lg%+.*Lgi", digits, creall(z), digits,
                 cimagl(z));
    return label;
}

bool check_output(const struct operands *operands, char *description, size_t description_bytes) {
    const struct problem *problem = &operands->problem;
    size_t count = (size_t)elements_in_output(problem);
    size_t wrong = find_wrong_element(operands, count);
    if (wrong == count) return true;
    snprintf(description, description_bytes, "gave a wrong result: element %zu is %s, should be %s",
             wrong, spell(problem, actual(operands, wrong)).text,
             spell(problem, expect(operands, wrong).value).text);
    return false;
}
