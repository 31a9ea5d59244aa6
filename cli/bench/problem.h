/* One case, and the shapes and costs that follow from it. */
#ifndef CLI_PROBLEM_H
#define CLI_PROBLEM_H

#include "routines.h"

#include <stdbool.h>

#define TYPE_LETTERS "sdcz"
enum { TYPE_COUNT = sizeof TYPE_LETTERS - 1 };

struct problem {
    /* As the case gives them. */
    const struct routine *routine;
    char letters[MAX_LETTERS + 1];
    int sizes[MAX_SIZES];

    /* Filled in by derive_shape. */
    char side, uplo, trans, diag;
    int order, k, lda; /* of A; k is order - 1 when A is full */
    int rows, columns; /* of the input, the addend and the output */
    int parts;         /* real numbers in an element: 1 or 2 */
    bool is_double;
    int type; /* its place in TYPE_LETTERS */
};

void derive_shape(struct problem *problem);

/* The case as a list would spell it. */
struct label name_case(const struct problem *problem);

bool is_triangular(const struct problem *problem);
bool works_in_place(const struct problem *problem);
size_t element_bytes(const struct problem *problem);
/* The diagonals beside the main one that hold anything: k may exceed order - 1. */
int bandwidth(const struct problem *problem);
/* Where A(i,j), of the stored half, lies in A's array. */
size_t position_in_a(const struct problem *problem, int i, int j);

/* These are doubles so that no case, however absurd, overflows them. */
double elements_in_a(const struct problem *problem);
double elements_in_output(const struct problem *problem);
double bytes_allocated(const struct problem *problem);
double bytes_read(const struct problem *problem);
double bytes_written(const struct problem *problem);
double flops(const struct problem *problem);

#endif
