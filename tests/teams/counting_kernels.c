#include "counting_kernels.h"

#include "kernel/matmul/kernels.h"
#include "recording.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

/* Packings are counted for squares of this side. A square that is touched counts as packed whole.
 */
enum { CELL = 8, CELLS = COUNTED_ORDER / CELL };

static const int64_t OPERAND_SCALARS = (int64_t)COUNTED_ORDER * COUNTED_ORDER;
static double *operands;
static atomic_uchar packings[COUNTED_OPERANDS][CELLS][CELLS];
static _Atomic int64_t multiply_adds;
static atomic_bool packs_a_copy;

double *counted_operand(int index) {
    if (!operands)
        operands = mmap(NULL, COUNTED_OPERANDS * OPERAND_SCALARS * sizeof *operands, PROT_READ,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (operands == MAP_FAILED) abort();
    return operands + index * OPERAND_SCALARS;
}

kernel_counts take_counts(void) {
    kernel_counts counts = {.packs_a_copy = atomic_exchange(&packs_a_copy, false),
                            .multiply_adds = atomic_exchange(&multiply_adds, 0)};
    const unsigned char *all = (const unsigned char *)packings;
    for (size_t i = 0; i < sizeof packings; i++)
        if (all[i] > counts.most_packings) counts.most_packings = all[i];
    memset(packings, 0, sizeof packings);
    return counts;
}

void count_multiply_adds(int64_t count) { multiply_adds += count; }

static bool is_in_an_operand(const scalar *p) {
    return (uintptr_t)p - (uintptr_t)operands < COUNTED_OPERANDS * OPERAND_SCALARS * sizeof *p;
}

/* These are rows and columns of the matrix as it is stored from `base` on. */
static void count_packing(const matrix *a, range rows, range columns) {
    if (!is_in_an_operand(a->base)) {
        packs_a_copy = true;
        return;
    }
    int64_t offset = (a->base - operands) % OPERAND_SCALARS;
    int64_t top = offset % COUNTED_ORDER, left = offset / COUNTED_ORDER;
    atomic_uchar(*cells)[CELLS] = packings[(a->base - operands) / OPERAND_SCALARS];
    for (int64_t j = (left + columns.begin) / CELL; j * CELL < left + columns.end; j++) {
        for (int64_t i = (top + rows.begin) / CELL; i * CELL < top + rows.end; i++) {
            bool is_mirrored = has_mirror(a) && (a->lower ? i < j : i > j);
            atomic_fetch_add_explicit(is_mirrored ? &cells[i][j] : &cells[j][i], 1,
                                      memory_order_relaxed);
        }
    }
}

static void pack(const matrix *a, range rows, range columns, const strips *packed) {
    (void)packed;
    record_packing();
    count_packing(a, a->transposed ? columns : rows, a->transposed ? rows : columns);
    record_work(CALL_NS + (double)(length_of(rows) * length_of(columns)) * PACKING_NS);
}

static void transpose(int64_t rows, int64_t columns, const scalar *from, int64_t from_ld,
                      scalar *to, int64_t to_ld) {
    (void)from_ld, (void)to, (void)to_ld;
    if (is_in_an_operand(from))
        count_packing(&(matrix){.base = from}, (range){0, rows}, (range){0, columns});
    record_work(CALL_NS + (double)(rows * columns) * MOVING_NS);
}

static void multiply_block(const block_product *p) {
    if (!is_in_an_operand(p->a)) record_use_of_block();
    multiply_adds += p->rows * p->columns * p->depth;
    int64_t done = round_up(p->rows, LINE) * p->columns * (p->depth + TERMS_TO_STORE);
    record_work(CALL_NS + (double)done * MULTIPLY_ADD_NS);
}

static void deliver(int64_t rows, int64_t columns, const scalar *sums, int64_t ld,
                    diagonal_range held, const destination *to) {
    (void)sums, (void)ld, (void)held, (void)to;
    record_work(CALL_NS + (double)(rows * columns) * MOVING_NS);
}

static void apply_triangle(const triangle_product *p) {
    multiply_adds += p->rows * (p->order * (p->order + 1) / 2);
    int64_t done = round_up(p->rows, LINE) * p->order * (p->order / 2 + TERMS_TO_FINISH);
    record_work(CALL_NS + (double)done * MULTIPLY_ADD_NS);
}

/* With this defined here, the linker leaves the library's own out. */
const matmul_kernels tsri_matmul_kernels_d_generic = {
    .pack = pack,
    .transpose = transpose,
    .multiply_block = multiply_block,
    .deliver = deliver,
    .multiply_by_triangle = apply_triangle,
    .solve_with_triangle = apply_triangle,
    .vector_rows = LINE,
    .strip_rows = TALLEST_STRIP,
};
