/* QR's kernels, and those of geam, which count instead of computing, as those of counting_kernels.h
 * do. The counted matrix passes for one whose panels are well conditioned, as a random one's are.
 */
#include "counting_kernels.h"
#include "kernel/elements/kernels.h"
#include "kernel/qr/kernels.h"
#include "recording.h"

/* A step of a leaf waits for its root and its division, and sweeps its rows from the L2 cache. */
static const double STEP_NS = 50, SWEPT_ROW_NS = 0.6;
/* A narrow block runs at two thirds of the speed of level 3, and a recurrence at a quarter. */
static const double NARROW_FACTOR = 1.5, RECURRENCE_FACTOR = 4;

static void count_narrow(const narrow_block *b, int64_t columns) {
    count_multiply_adds(b->order * b->count * columns);
    record_work(CALL_NS + (double)(b->order * NARROW * columns) * NARROW_FACTOR * MULTIPLY_ADD_NS);
}

/* A factorisation ends with a small matrix. */
static bool factor_small(small_matrix *a, scalar *tau) {
    for (int j = 0; j < a->columns; j++) tau[j] = 1;
    count_multiply_adds(a->rows * a->columns * a->columns * 2 / 3);
    record_work((double)a->columns * (STEP_NS + (double)a->rows * SWEPT_ROW_NS));
    return true;
}

static void pack_narrow(const scalar *from, int64_t ld, narrow_block *b) {
    (void)from, (void)ld;
    b->largest = 1;
    record_work(CALL_NS + (double)(b->order * NARROW) * MOVING_NS);
}

static void unpack_narrow(const narrow_block *b, scalar *to, int64_t ld) {
    (void)to, (void)ld;
    record_work(CALL_NS + (double)(b->order * NARROW) * MOVING_NS);
}

static void factor_narrow(narrow_block *b, scalar *tau) {
    for (int j = 0; j < b->count; j++) tau[j] = 1;
    count_multiply_adds(b->order * b->count * b->count);
    record_work(b->count * (STEP_NS + (double)b->order * SWEPT_ROW_NS));
}

static void complete_narrow(narrow_block *b, const scalar *tau, bool adjoint) {
    (void)tau, (void)adjoint;
    count_narrow(b, b->count - 1);
}

static void reflect_narrow(const narrow_block *b, const oriented *c) {
    count_narrow(b, 2 * c->columns);
}

/* When a panel is tested, the block is the last columns of C. All are said to be orthonormal. */
static void project_narrow(const narrow_block *b, const oriented *c, scalar *to, int64_t ld) {
    for (int k = 0; k < b->count; k++)
        for (int64_t i = 0; i < c->columns; i++) to[i + k * ld] = i == c->columns - b->count + k;
    count_narrow(b, c->columns);
}

static void find_factor(const factor_recurrence *p) {
    int64_t terms = p->count * p->count * p->count / 6;
    record_work(CALL_NS + (double)terms * RECURRENCE_FACTOR * MULTIPLY_ADD_NS);
}

const qr_kernels tsri_qr_kernels_d_generic = {
    .factor_small = factor_small,
    .pack_narrow = pack_narrow,
    .unpack_narrow = unpack_narrow,
    .factor_narrow = factor_narrow,
    .complete_narrow = complete_narrow,
    .reflect_narrow = reflect_narrow,
    .project_narrow = project_narrow,
    .find_factor = find_factor,
};

static void combine(const element_block *block) {
    record_work(CALL_NS + (double)(block->rows * block->columns) * MOVING_NS);
}

static void fence(void) {}

const element_kernels tsri_element_kernels_d_generic = {
    .combine = combine,
    .combine_transposed = combine,
    .stage = combine,
    .fence = fence,
};
