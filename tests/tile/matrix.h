/* Regions of tiles in the tests' own memory, read and written one element at a time. */
#pragma once

#include "reference/tiles.h"

/* The region of a tile that a call works on. Rows and columns count from its corner. */
struct matrix {
    tsr_tile tile;
    int64_t row, col, rows, cols;
};

static inline int64_t round_up(int64_t n, int64_t unit) { return (n + unit - 1) / unit * unit; }

static inline uint32_t code_at(const struct matrix *m, int64_t i, int64_t j) {
    return ref_code_at(&m->tile, m->row + i, m->col + j);
}

static inline double value_at(const struct matrix *m, int64_t i, int64_t j) {
    return ref_value_at(&m->tile, m->row + i, m->col + j);
}

static inline void set_code(const struct matrix *m, int64_t i, int64_t j, uint32_t code) {
    ref_set_code(&m->tile, m->row + i, m->col + j, code);
}

/* Every element of the tile's buffer, padding included. */
struct matrix buffer_as_row(const tsr_tile *tile);

/* From the start of the buffer to an element's first byte, and to just after its last. */
int64_t start_of_element(const struct matrix *m, int64_t i, int64_t j);
int64_t end_of_element(const struct matrix *m, int64_t i, int64_t j);

/* to(i, j) = from(row + i, col + j), in the same type. */
void copy_codes(const struct matrix *to, const struct matrix *from, int64_t row, int64_t col);
