/* The shape and layout of one operand. A vector is a matrix of one column. */
#ifndef CLI_MATRIX_H
#define CLI_MATRIX_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum structure { GENERAL, SYMMETRIC, HERMITIAN, TRIANGULAR };
enum storage { FULL, BAND, PACKED, DIAGONAL_MAJOR };

/* All zeros for an operand that a routine does not have. */
struct matrix {
    int64_t rows, columns, ld; /* as stored */
    int64_t below, above;      /* the stored diagonals beside the main one, empty ones included */
    enum structure structure;
    enum storage storage;
    char trans; /* N, T or C: how the routine's formula takes it */
    bool unit_diagonal;
};

/* The matrix X for which op(X) has these sizes. */
struct matrix general_matrix(char trans, int64_t rows, int64_t columns);
struct matrix square_matrix(enum structure structure, enum storage storage, int64_t order,
                            int64_t below, int64_t above);

/* No element further than this from the diagonal is stored. */
int64_t reach(const struct matrix *matrix);
bool is_stored(const struct matrix *matrix, int64_t i, int64_t j);
/* Where a stored element lies in the array. */
size_t position_in(const struct matrix *matrix, int64_t i, int64_t j);

/* These are doubles so that no case, however absurd, overflows them. */
double elements_allocated(const struct matrix *matrix);
double elements_used(const struct matrix *matrix);

#endif
