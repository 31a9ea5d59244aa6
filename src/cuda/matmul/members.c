/* Batches of small products: which are small, and their launches. */
#include "cuda/matmul/matmul.h"

KERNELS_OF(members) = {"multiply_small_members", NULL};

/* Members up to this size would fill at most half of a region's rows. */
enum { LARGEST_SMALL_MEMBER = 64 };

bool has_small_members(const matmul_arguments *m) {
    return m->members > 1 && max(m->left.rows, m->right.rows) <= LARGEST_SMALL_MEMBER;
}

void queue_small_members(visit *v, matmul_arguments *m) {
    m->parts_down = divide_up(m->left.rows, SMALL_SIDE);
    m->parts_across = divide_up(m->right.rows, SMALL_SIDE);
    int64_t threads = m->members * m->parts_down * m->parts_across;
    LAUNCH(v, "multiply_small_members", divide_up(threads, THREADS), m);
}
