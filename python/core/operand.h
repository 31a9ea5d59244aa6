/* Matrices with any strides, and stacks of them. A vector is a matrix of one row or column. */
#pragma once

#include <stdbool.h>
#include <stdlib.h>
#include <tessera.h>

enum { MOST_AXES = 64 }; /* as in NumPy */

typedef struct {
    int64_t size, step; /* in elements */
} axis;

typedef struct {
    char *data; /* of the element whose indices are all 0 */
    tsr_type type;
    axis rows, cols;
    int depth;
    const axis *stack; /* `depth` axes, the outermost first */
} operand;

typedef enum { BY_COLUMNS, BY_ROWS } order;

static inline bool is_complex(tsr_type type) { return type == TSR_C32 || type == TSR_C64; }
static inline bool is_ordinary(tsr_type type) { return type == TSR_F32 || type >= TSR_F64; }

static inline int64_t bytes_of(tsr_type type) {
    if (type == TSR_C64) return 16;
    if (type == TSR_F64 || type == TSR_C32) return 8;
    if (type == TSR_F32 || type == TSR_I32) return 4;
    return type == TSR_F16 || type == TSR_BF16 ? 2 : 1;
}

static inline operand transposed(operand x) {
    return (operand){x.data, x.type, x.cols, x.rows, x.depth, x.stack};
}

static inline bool is_empty(operand x) {
    for (int d = 0; d < x.depth; d++)
        if (x.stack[d].size == 0) return true;
    return x.rows.size == 0 || x.cols.size == 0;
}

/* The leading dimension that describes x in this order, or 0 if none does. */
static inline int64_t leading(operand x, order o) {
    axis along = o == BY_ROWS ? x.cols : x.rows;
    axis across = o == BY_ROWS ? x.rows : x.cols;
    int64_t least = along.size > 1 ? along.size : 1;
    if (along.size == 0 || across.size == 0) return least;
    if (along.size > 1 && along.step != 1) return 0;
    if (across.size == 1) return least;
    return across.step >= least ? across.step : 0;
}

static inline bool lies(operand x, order o) { return leading(x, o) != 0; }
/* Whether the BLAS can take x as it is. */
static inline bool is_plain(operand x) { return lies(x, BY_COLUMNS) || lies(x, BY_ROWS); }

/* The order in which x lies, or to which it is nearest. */
static inline order order_of(operand x) {
    bool by_rows = lies(x, BY_ROWS);
    if (by_rows != lies(x, BY_COLUMNS)) return by_rows;
    return by_rows ? x.cols.size > x.rows.size : llabs(x.cols.step) <= llabs(x.rows.step);
}

static inline tsr_tile tile_of(operand x) {
    order o = order_of(x);
    tsr_layout layout = o == BY_ROWS ? TSR_ND : TSR_DN;
    return (tsr_tile){x.data, x.type, layout, x.rows.size, x.cols.size, leading(x, o)};
}

/* A column as the BLAS takes a vector: an increment, and the lowest address. */
static inline int64_t increment(operand x) { return x.rows.size > 1 ? x.rows.step : 1; }
static inline void *lowest(operand x) {
    return increment(x) >= 0 ? x.data : x.data + (x.rows.size - 1) * x.rows.step * bytes_of(x.type);
}

/* A factor as the routines of one type take it. The real ones read its first half. */
typedef union {
    tsr_cfloat c;
    tsr_cdouble z;
} scalar;

static inline scalar scalar_of(tsr_type type, tsr_cdouble value) {
    if (type == TSR_F64 || type == TSR_C64) return (scalar){.z = value};
    return (scalar){.c = (tsr_cfloat)value};
}
