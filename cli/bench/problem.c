#include "problem.h"

#include <stdio.h>
#include <string.h>

static char letter_or(const struct problem *problem, char initial, char absent) {
    const char *initials = problem->routine->operation->letters;
    const char *found = strchr(initials, initial);
    if (!found) return absent;
    return problem->letters[found - initials];
}

static int size_or(const struct problem *problem, char name, int absent) {
    const char *names = problem->routine->operation->sizes;
    const char *found = strchr(names, name);
    return found ? problem->sizes[found - names] : absent;
}

void derive_shape(struct problem *problem) {
    char type = problem->routine->name[0];
    problem->parts = type == 'c' || type == 'z' ? 2 : 1;
    problem->is_double = type == 'd' || type == 'z';
    problem->type = (int)strcspn(TYPE_LETTERS, (const char[]){type, '\0'});

    problem->side = letter_or(problem, 's', 'L');
    problem->uplo = letter_or(problem, 'u', 'L');
    problem->trans = letter_or(problem, 't', 'N');
    problem->diag = letter_or(problem, 'd', 'N');

    int m = size_or(problem, 'm', 0), n = size_or(problem, 'n', 0);
    problem->rows = m ? m : n;
    problem->columns = m ? n : 1;
    problem->order = problem->side == 'L' ? problem->rows : problem->columns;
    problem->k = size_or(problem, 'k', problem->order - 1);
    problem->lda = problem->routine->operation->storage == BAND ? problem->k + 1 : problem->order;
}

struct label name_case(const struct problem *problem) {
    struct label label;
    char *end = label.text;
    end += sprintf(end, "%s %s", problem->routine->name, problem->letters);
    for (int i = 0; problem->routine->operation->sizes[i]; i++)
        end += sprintf(end, " %d", problem->sizes[i]);
    return label;
}

bool is_triangular(const struct problem *problem) {
    return problem->routine->operation->structure == TRIANGULAR;
}

bool works_in_place(const struct problem *problem) {
    return problem->routine->operation->rival == RIVAL_PEERS;
}

size_t element_bytes(const struct problem *problem) {
    return (size_t)problem->parts * (problem->is_double ? sizeof(double) : sizeof(float));
}

int bandwidth(const struct problem *problem) {
    return problem->k < problem->order ? problem->k : problem->order - 1;
}

size_t position_in_a(const struct problem *problem, int i, int j) {
    enum storage storage = problem->routine->operation->storage;
    size_t lda = (size_t)problem->lda;
    if (storage == FULL) return (size_t)i + (size_t)j * lda;
    int diagonal = i - j + (problem->uplo == 'U' ? problem->k : 0);
    if (storage == BAND) return (size_t)diagonal + (size_t)j * lda;
    return (size_t)diagonal * lda + (size_t)j;
}

double elements_in_a(const struct problem *problem) { return (problem->k + 1.0) * problem->order; }

double elements_in_output(const struct problem *problem) {
    return (double)problem->rows * problem->columns;
}

static double operands_read_beside_a(const struct problem *problem) {
    return is_triangular(problem) ? 1 : 2;
}

double bytes_allocated(const struct problem *problem) {
    double others = (operands_read_beside_a(problem) + 1) * elements_in_output(problem);
    return (elements_in_a(problem) + others) * (double)element_bytes(problem);
}

/* Diagonal d holds order - d elements, and a unit diagonal none. */
static double elements_used_in_a(const struct problem *problem) {
    double n = problem->order, k = bandwidth(problem);
    return n * k - k * (k + 1) / 2 + (problem->diag == 'U' ? 0 : n);
}

double bytes_read(const struct problem *problem) {
    double others = operands_read_beside_a(problem) * elements_in_output(problem);
    return (elements_used_in_a(problem) + others) * (double)element_bytes(problem);
}

double bytes_written(const struct problem *problem) {
    return elements_in_output(problem) * (double)element_bytes(problem);
}

/* A multiply-add is 2 flops, and a complex one is four real ones. */
double flops(const struct problem *problem) {
    double products = is_triangular(problem) ? elements_used_in_a(problem)
                                             : problem->order * elements_in_output(problem);
    return 2 * products * problem->parts * problem->parts;
}
