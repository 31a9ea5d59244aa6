/* LU's kernels, which count instead of computing, as those of counting_kernels.h do. */
#include "counting_kernels.h"
#include "kernel/lu/kernels.h"
#include "kernel/matmul/kernels.h"
#include "recording.h"

/* A step of a leaf waits for its search and division, and sweeps its rows from the L2 cache. An
 * exchange misses the caches now and then. */
static const double STEP_NS = 50, SWEPT_ROW_NS = 0.6, EXCHANGE_NS = 2;

static void factor_leaf(leaf *own) {
    for (int64_t j = 0; j < own->a.columns; j++) {
        set_index(own->pivots, j, own->rows_above + j + 1);
        count_multiply_adds(j * (own->a.rows - j));
        record_work(STEP_NS + (double)own->a.rows * SWEPT_ROW_NS);
    }
}

/* A strip is packed, and is loaded and stored again for each packed piece of its terms. */
static void eliminate(const elimination *p) {
    enum { PACKED_TERMS = 64 };
    record_work(CALL_NS);
    for (int64_t i = p->rows.begin; i < p->rows.end; i += TALLEST_STRIP) {
        int64_t rows = min(p->rows.end - i, TALLEST_STRIP);
        int64_t terms = min(p->terms, i + rows);
        count_multiply_adds(rows * p->columns * min(p->terms, i + rows / 2));
        int64_t stores = divide_up(terms, PACKED_TERMS);
        int64_t done = round_up(rows, LINE) * p->columns * (terms + stores * TERMS_TO_STORE);
        record_work((double)(rows * terms) * MOVING_NS + (double)done * MULTIPLY_ADD_NS);
    }
}

static void exchange(const dense *a, range columns, const exchanges *list) {
    (void)a;
    record_work(CALL_NS + (double)(length_of(list->rows) * length_of(columns)) * EXCHANGE_NS);
}

/* The counted matrix is too short for its leaves to be shared. */
const lu_kernels tsri_lu_kernels_d_generic = {
    .factor_leaf = factor_leaf,
    .eliminate = eliminate,
    .exchange = exchange,
};
