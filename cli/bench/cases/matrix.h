/* The shape and layout of one operand. A vector is a matrix of one column. */
#pragma once

#include "reference/matrix.h"

#include <stddef.h>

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
    int64_t offsets[2];    /* unused elements before the matrix, or before each STRIDED column */
    int64_t increments[2]; /* of the STRIDED columns */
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
/* Where the pointer that a routine gets for the matrix, or for its second vector, points. */
int64_t start_of(const struct matrix *matrix, int column);
int64_t increment_of(const struct matrix *matrix, int column);

/* Where the elements lie, counted from the start of the array: of the matrix, or if it is STRIDED
 * of its first column; of one of two vectors; and of one stored element. */
struct ref_layout layout_of_matrix(const struct matrix *matrix);
struct ref_layout layout_of_vector(const struct matrix *matrix, int column);
int64_t position_in(const struct matrix *matrix, int64_t i, int64_t j);
bool is_stored(const struct matrix *matrix, int64_t i, int64_t j);

/* These are doubles so that no case, however absurd, overflows them. */
double elements_allocated(const struct matrix *matrix);
double elements_used(const struct matrix *matrix);
