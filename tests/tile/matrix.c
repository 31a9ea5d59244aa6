#include "matrix.h"

struct matrix buffer_as_row(const tsr_tile *tile) {
    const int64_t n = ref_tile_bytes(tile) * 8 / ref_formats[tile->type].bits;
    return (struct matrix){{tile->data, tile->type, TSR_ND, 1, n, n}, 0, 0, 1, n};
}

static int64_t first_bit(const struct matrix *m, int64_t i, int64_t j) {
    return ref_first_bit(&m->tile, m->row + i, m->col + j);
}

int64_t start_of_element(const struct matrix *m, int64_t i, int64_t j) {
    return first_bit(m, i, j) / 8;
}

int64_t end_of_element(const struct matrix *m, int64_t i, int64_t j) {
    return (first_bit(m, i, j) + ref_formats[m->tile.type].bits + 7) / 8;
}

void copy_codes(const struct matrix *to, const struct matrix *from, int64_t row, int64_t col) {
    for (int64_t i = 0; i < to->rows; i++)
        for (int64_t j = 0; j < to->cols; j++) set_code(to, i, j, code_at(from, row + i, col + j));
}
