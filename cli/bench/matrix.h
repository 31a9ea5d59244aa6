/* The shape and layout of one operand. A vector is a matrix of one column. */
#ifndef CLI_MATRIX_H
#define CLI_MATRIX_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum structure { GENERAL, SYMMETRIC, HERMITIAN, TRIANGULAR };
/* STRIDED is for a vector, or the two that swap and rot take, with an increment each. */
enum storage { FULL, BAND, PACKED, DIAGONAL_MAJOR, STRIDED };

/* All zeros for an operand that a routine does not have. */
struct matrix {
    int64_t rows, columns, ld; /* as stored */
    int64_t below, above;      /* the stored diagonals beside the main one, empty ones included */
    enum structure structure;
    enum storage storage;
    char trans; /* N, T or C: how the routine's formula takes it */
    bool unit_diagonal;
    /* Unused elements before the matrix, or before each STRIDED column, and those columns' steps.
     */
    int64_t offsets[2], increments[2];
};

/* The matrix X for which op(X) has these sizes. */
struct matrix general_matrix(char trans, int64_t rows, int64_t columns);
struct matrix square_matrix(enum structure structure, enum storage storage, int64_t order,
                            int64_t below, int64_t above);

/* Room for a column of this many elements, which lets the next start on a cache line. */
int64_t whole_lines(int64_t elements);
/* Makes the matrix STRIDED, after which every column needs an increment. */
void set_increment(struct matrix *matrix, int column, int64_t increment);
/* The column is 0, unless the matrix is STRIDED. */
void set_offset(struct matrix *matrix, int column, int64_t offset);

/* No element further than this from the diagonal is stored. */
int64_t reach(const struct matrix *matrix);
bool is_stored(const struct matrix *matrix, int64_t i, int64_t j);
/* Where a stored element lies in the array. */
size_t position_in(const struct matrix *matrix, int64_t i, int64_t j);
/* Where the pointer that a routine gets for the matrix, or for its second vector, points. */
size_t start_of(const struct matrix *matrix, int column);

/* These are doubles so that no case, however absurd, overflows them. */
double elements_allocated(const struct matrix *matrix);
double elements_used(const struct matrix *matrix);

#endif
