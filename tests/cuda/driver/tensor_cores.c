/* A model of mma.sync and ldmatrix. The last lane to come does the work of its whole warp. */
#include "internal.h"

#include "fragment_layouts.h"
#include "models/cuda/instructions/fragments.cuh"

#include <math.h>
#include <sanitizer/asan_interface.h>
#include <string.h>

enum { ROWS = 16, COLUMNS = 8, MOST_TERMS = 32, LANE_SUMS = 4, ROW_BYTES = 16, MATRIX_ROWS = 8 };

struct load {
    int count;
    bool transposed;
    uint32_t *to;
    const uint16_t *row;
    const char *place;
};

static void load(void *const *operands) {
    const struct load *first = operands[0];
    const uint16_t *rows[LANES];
    for (int lane = 0; lane < LANES; lane++)
        rows[lane] = ((const struct load *)operands[lane])->row;
    const int count = first->count == 2 ? 2 : 4;
    for (int lane = 0; lane < count * MATRIX_ROWS; lane++) {
        if ((uintptr_t)rows[lane] % ROW_BYTES)
            device_fault("a row at %s is misaligned, must be aligned to 16 bytes", first->place);
        if (!is_shared(rows[lane]) || __asan_region_is_poisoned((void *)rows[lane], ROW_BYTES))
            device_fault("a row at %s lies outside shared memory", first->place);
    }
    for (int lane = 0; lane < LANES; lane++) {
        const struct cell low = cell_of_loaded(lane, 0, first->transposed);
        const struct cell high = cell_of_loaded(lane, 1, first->transposed);
        uint32_t *to = ((struct load *)operands[lane])->to;
        for (int q = 0; q < count; q++) {
            const uint16_t *const *matrix = rows + q * MATRIX_ROWS;
            to[q] = matrix[low.row][low.column] | (uint32_t)matrix[high.row][high.column] << 16;
        }
    }
}

/* NOLINTNEXTLINE(readability-non-const-parameter): load() writes there */
void warp_load_matrices(int count, bool transposed, uint32_t *to, const void *row,
                        const char *place) {
    if (count != 2 && count != 4) device_fault("the load at %s must be of 2 or 4 matrices", place);
    warp_instruction(load, &(struct load){count, transposed, to, row, place}, place);
}

struct product {
    tsr_type type;
    int terms;
    void *sums;
    const void *left, *right;
};

float float_of_f16(uint16_t code) {
    const int exponent = code >> 10 & 0x1f;
    const int mantissa = code & 0x3ff;
    float size = (float)mantissa * 0x1p-24F;
    if (exponent > 0) size = (float)(mantissa + 0x400) * 0x1p-25F * (float)(1U << exponent);
    if (exponent == 0x1f) size = mantissa ? NAN : INFINITY;
    return code >> 15 ? -size : size;
}

double value_of_number(tsr_type type, const void *numbers, int at) {
    if (type == TSR_F64) return ((const double *)numbers)[at];
    if (type == TSR_I8) return ((const int8_t *)numbers)[at];
    uint16_t code = 0;
    memcpy(&code, (const char *)numbers + at * sizeof code, sizeof code);
    if (type == TSR_F16) return float_of_f16(code);
    const uint32_t bits = (uint32_t)code << 16;
    float value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}

void add_products(tsr_type type, int terms, void *sum, const double *left, const double *right) {
    if (type == TSR_F64) {
        for (int k = 0; k < terms; k++) *(double *)sum = fma(left[k], right[k], *(double *)sum);
        return;
    }
    double total = 0;
    for (int k = 0; k < terms; k++) total += left[k] * right[k];
    if (type == TSR_I8) {
        *(uint32_t *)sum += (int32_t)total;
        return;
    }
    float real = 0;
    memcpy(&real, sum, sizeof real);
    real = (float)(total + real);
    memcpy(sum, &real, sizeof real);
}

static void multiply(void *const *operands) {
    const struct product *first = operands[0];
    const int per_register = first->type == TSR_F64 ? 1 : first->type == TSR_I8 ? 4 : 2;
    double left[ROWS][MOST_TERMS];
    double right[COLUMNS][MOST_TERMS];
    for (int lane = 0; lane < LANES; lane++) {
        const struct product *p = operands[lane];
        for (int e = 0; e < ROWS * p->terms / LANES; e++) {
            const struct cell at = cell_of_left(lane, e, per_register);
            left[at.row][at.column] = value_of_number(p->type, p->left, e);
        }
        for (int e = 0; e < COLUMNS * p->terms / LANES; e++) {
            const struct cell at = cell_of_right(lane, e, per_register);
            right[at.column][at.row] = value_of_number(p->type, p->right, e);
        }
    }
    for (int lane = 0; lane < LANES; lane++) {
        const struct product *p = operands[lane];
        for (int e = 0; e < LANE_SUMS; e++) {
            const struct cell at = cell_of_sum(lane, e);
            void *sum = (char *)p->sums + e * (p->type == TSR_F64 ? sizeof(double) : sizeof(float));
            add_products(p->type, p->terms, sum, left[at.row], right[at.column]);
        }
    }
}

void warp_multiply_fragments(tsr_type type, int terms, void *sums, const void *left,
                             const void *right, const char *place) {
    if (type == TSR_F64 && terms != 4 && terms != 8)
        device_fault("the product at %s has %d terms, must have 4 or 8", place, terms);
    if (threadIdx.x == 0) count_call("mma");
    warp_instruction(multiply, &(struct product){type, terms, sums, left, right}, place);
}
