#include "matrix.h"

#include <stdlib.h>

/* In every type, a multiple of this many elements is a whole number of cache lines. */
enum { COLUMN_GRAIN = 16 };

static int64_t smaller(int64_t a, int64_t b) { return a < b ? a : b; }

static int64_t larger(int64_t a, int64_t b) { return a > b ? a : b; }

struct matrix general_matrix(char trans, int64_t rows, int64_t columns) {
    int64_t m = trans == 'N' ? rows : columns, n = trans == 'N' ? columns : rows;
    return (struct matrix){
        .rows = m, .columns = n, .ld = m, .below = m - 1, .above = n - 1, .trans = trans};
}

struct matrix square_matrix(enum structure structure, enum storage storage, int64_t order,
                            int64_t below, int64_t above) {
    return (struct matrix){.rows = order,
                           .columns = order,
                           .ld = storage == BAND ? below + above + 1 : order,
                           .below = below,
                           .above = above,
                           .structure = structure,
                           .storage = storage,
                           .trans = 'N'};
}

int64_t whole_lines(int64_t elements) {
    return (elements + COLUMN_GRAIN - 1) / COLUMN_GRAIN * COLUMN_GRAIN;
}

static void make_room_for_column(struct matrix *matrix, int column) {
    int64_t last = matrix->offsets[column] + (matrix->rows - 1) * labs(matrix->increments[column]);
    matrix->ld = larger(matrix->ld, matrix->columns > 1 ? whole_lines(last + 1) : last + 1);
}

void set_increment(struct matrix *matrix, int column, int64_t increment) {
    matrix->storage = STRIDED;
    matrix->increments[column] = increment;
    make_room_for_column(matrix, column);
}

void set_offset(struct matrix *matrix, int column, int64_t offset) {
    matrix->offsets[column] = offset;
    if (matrix->storage == STRIDED) make_room_for_column(matrix, column);
}

int64_t reach(const struct matrix *matrix) {
    return smaller(larger(matrix->below, matrix->above), larger(matrix->rows, matrix->columns) - 1);
}

bool is_stored(const struct matrix *matrix, int64_t i, int64_t j) {
    return i - j <= matrix->below && j - i <= matrix->above;
}

/* With a negative increment, a vector's last element comes first. */
static size_t position_in_vector(const struct matrix *matrix, int64_t i, int column) {
    int64_t increment = matrix->increments[column];
    return (size_t)((increment > 0 ? i : i - (matrix->rows - 1)) * increment);
}

static size_t position_from_start(const struct matrix *matrix, int64_t i, int64_t j) {
    int64_t diagonal = matrix->above + i - j, triangle = j * (j + 1) / 2;
    switch (matrix->storage) {
    case BAND: return (size_t)(diagonal + j * matrix->ld);
    case DIAGONAL_MAJOR: return (size_t)(diagonal * matrix->ld + j);
    case PACKED: return (size_t)(i + (matrix->above ? triangle : j * matrix->rows - triangle));
    default: return (size_t)(i + j * matrix->ld);
    }
}

size_t position_in(const struct matrix *matrix, int64_t i, int64_t j) {
    if (matrix->storage == STRIDED)
        return start_of(matrix, (int)j) + position_in_vector(matrix, i, (int)j);
    return start_of(matrix, 0) + position_from_start(matrix, i, j);
}

size_t start_of(const struct matrix *matrix, int column) {
    return (size_t)(column * matrix->ld + matrix->offsets[column]);
}

double elements_allocated(const struct matrix *matrix) {
    double n = (double)matrix->columns, offset = (double)matrix->offsets[0];
    switch (matrix->storage) {
    case STRIDED: return (double)matrix->ld * n;
    case PACKED: return offset + n * (n + 1) / 2;
    case DIAGONAL_MAJOR: return (double)(matrix->below + matrix->above + 1) * n;
    default: return offset + (double)matrix->ld * n;
    }
}

/* Diagonal d holds order - d elements. */
static double elements_beside_diagonal(int64_t order, int64_t diagonals) {
    double k = (double)smaller(diagonals, order - 1);
    return (double)order * k - k * (k + 1) / 2;
}

double elements_used(const struct matrix *matrix) {
    int64_t n = matrix->columns;
    if (matrix->rows != n) return (double)matrix->rows * (double)n;
    return elements_beside_diagonal(n, matrix->below) + elements_beside_diagonal(n, matrix->above) +
           (matrix->unit_diagonal ? 0 : (double)n);
}
