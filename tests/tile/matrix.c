#include "matrix.h"

const char *const layout_names[TILE_LAYOUTS] = {"ND", "DN", "NZ", "ZN", "ZZ2"};

int64_t line_width(const tsr_tile *tile) {
    if (tile->layout == TSR_NZ || tile->layout == TSR_ZN) return 256 / formats[tile->type].bits;
    return tile->layout == TSR_ZZ2 ? 16 : 1;
}

int64_t least_pitch(const tsr_tile *tile) {
    if (tile->layout == TSR_ZZ2) return round_up(tile->cols, 2);
    return is_by_columns(tile->layout) ? tile->rows : tile->cols;
}

int64_t buffer_bytes(const tsr_tile *tile) {
    const int64_t across = is_by_columns(tile->layout) ? tile->cols : tile->rows;
    return (round_up(across, line_width(tile)) * tile->pitch * formats[tile->type].bits + 7) / 8;
}

struct matrix buffer_as_row(const tsr_tile *tile) {
    const int64_t n = buffer_bytes(tile) * 8 / formats[tile->type].bits;
    return (struct matrix){{tile->data, tile->type, TSR_ND, 1, n, n}, 0, 0, 1, n};
}

static inline int64_t first_bit(const struct matrix *m, int64_t row, int64_t col) {
    const int64_t i = m->row + row, j = m->col + col, pitch = m->tile.pitch;
    const int64_t bits = formats[m->tile.type].bits, w = line_width(&m->tile);
    switch (m->tile.layout) {
    case TSR_ND: return bits * (i * pitch + j);
    case TSR_DN: return bits * (j * pitch + i);
    case TSR_NZ: return bits * ((j / w * pitch + i) * w + j % w);
    case TSR_ZN: return bits * ((i / w * pitch + j) * w + i % w);
    default: return bits * (i / 16 * 16 * pitch + j / 2 * 32 + i % 16 * 2 + j % 2);
    }
}

int64_t start_of_element(const struct matrix *m, int64_t i, int64_t j) {
    return first_bit(m, i, j) / 8;
}

int64_t end_of_element(const struct matrix *m, int64_t i, int64_t j) {
    return (first_bit(m, i, j) + formats[m->tile.type].bits + 7) / 8;
}

uint32_t code_at(const struct matrix *m, int64_t i, int64_t j) {
    const int64_t bit = first_bit(m, i, j);
    const void *at = (char *)m->tile.data + bit / 8;
    switch (formats[m->tile.type].bits) {
    case 32: return *(const uint32_t *)at;
    case 16: return *(const uint16_t *)at;
    case 8: return *(const uint8_t *)at;
    default: return *(const uint8_t *)at >> bit % 8 & 15;
    }
}

double value_at(const struct matrix *m, int64_t i, int64_t j) {
    return value_of_code(m->tile.type, code_at(m, i, j));
}

void set_code(const struct matrix *m, int64_t i, int64_t j, uint32_t code) {
    const int64_t bit = first_bit(m, i, j);
    uint8_t *at = (uint8_t *)m->tile.data + bit / 8;
    switch (formats[m->tile.type].bits) {
    case 32: *(uint32_t *)at = code; break;
    case 16: *(uint16_t *)at = code; break;
    case 8: *at = code; break;
    default: *at = (*at & 0xf0 >> bit % 8) | (code & 15) << bit % 8;
    }
}

void copy_codes(const struct matrix *to, const struct matrix *from, int64_t row, int64_t col) {
    for (int64_t i = 0; i < to->rows; i++)
        for (int64_t j = 0; j < to->cols; j++) set_code(to, i, j, code_at(from, row + i, col + j));
}
