#include "matrix.h"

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

int64_t reach(const struct matrix *matrix) {
    return smaller(larger(matrix->below, matrix->above), larger(matrix->rows, matrix->columns) - 1);
}

bool is_stored(const struct matrix *matrix, int64_t i, int64_t j) {
    return i - j <= matrix->below && j - i <= matrix->above;
}

size_t position_in(const struct matrix *matrix, int64_t i, int64_t j) {
    int64_t diagonal = matrix->above + i - j, triangle = j * (j + 1) / 2;
    switch (matrix->storage) {
    case BAND: return (size_t)(diagonal + j * matrix->ld);
    case DIAGONAL_MAJOR: return (size_t)(diagonal * matrix->ld + j);
    case PACKED: return (size_t)(i + (matrix->above ? triangle : j * matrix->rows - triangle));
    default: return (size_t)(i + j * matrix->ld);
    }
}

double elements_allocated(const struct matrix *matrix) {
    double n = (double)matrix->columns;
    if (matrix->storage == FULL) return (double)matrix->ld * n;
    if (matrix->storage == PACKED) return n * (n + 1) / 2;
    return (double)(matrix->below + matrix->above + 1) * n;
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
