#include "matrix.h"

#include <stdlib.h>

/* In every type, a multiple of this many elements is a whole number of cache lines. */
enum { COLUMN_GRAIN = 16 };

static int64_t smaller(int64_t a, int64_t b) { return a < b ? a : b; }

static int64_t larger(int64_t a, int64_t b) { return a > b ? a : b; }

struct matrix general_matrix(char trans, int64_t rows, int64_t columns) {
    int64_t m = trans == 'N' ? rows : columns;
    int64_t n = trans == 'N' ? columns : rows;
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

int64_t start_of(const struct matrix *matrix, int column) {
    return column * matrix->ld + matrix->offsets[column];
}

int64_t increment_of(const struct matrix *matrix, int column) {
    return matrix->storage == STRIDED ? matrix->increments[column] : 1;
}

struct ref_layout layout_of_vector(const struct matrix *matrix, int column) {
    struct ref_layout layout = ref_vector_layout(matrix->rows, increment_of(matrix, column));
    layout.origin += start_of(matrix, column);
    return layout;
}

struct ref_layout layout_of_matrix(const struct matrix *m) {
    struct ref_layout layout = ref_full_layout(m->rows, m->columns, m->ld);
    switch (m->storage) {
    case STRIDED: return layout_of_vector(m, 0);
    case FULL: break;
    case PACKED: layout = ref_packed_layout(m->rows, m->above ? TSR_UPPER : TSR_LOWER); break;
    case BAND: layout = ref_band_layout(m->rows, m->columns, m->below, m->above, m->ld); break;
    case DIAGONAL_MAJOR:
        layout = ref_diagonal_major_layout(m->rows, m->columns, m->below, m->above, m->ld);
        break;
    }
    layout.below = m->below;
    layout.above = m->above;
    layout.origin += start_of(m, 0);
    return layout;
}

int64_t position_in(const struct matrix *matrix, int64_t i, int64_t j) {
    if (matrix->storage == STRIDED) {
        const struct ref_layout vector = layout_of_vector(matrix, (int)j);
        return ref_position(&vector, i, 0);
    }
    const struct ref_layout layout = layout_of_matrix(matrix);
    return ref_position(&layout, i, j);
}

bool is_stored(const struct matrix *matrix, int64_t i, int64_t j) {
    return i - j <= matrix->below && j - i <= matrix->above;
}

double elements_allocated(const struct matrix *matrix) {
    double n = (double)matrix->columns;
    double offset = (double)matrix->offsets[0];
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
