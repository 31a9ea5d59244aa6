/* symm and hemm with few vectors: which products these are, and how their work is shared out. */
#include "cuda/matmul/matmul.h"
#include "cuda/matmul/mirror_arguments.h"

/* Kernel number k takes panels of k + 1 groups. */
KERNELS_OF(mirrors) = {"multiply_mirrors_1", "multiply_mirrors_2", "multiply_mirrors_3",
                       "multiply_mirrors_4", "finish_mirrors",     NULL};

enum {
    /* The sheets grow with the vectors: at these limits, they take 25% as many bytes as the stored
     * half in a real type, and 38% in a complex one. With more vectors the arithmetic takes longer
     * than reading the half twice, as the general regions do without such a workspace. */
    MOST_VECTORS = IS_COMPLEX ? 48 : 64,
    /* A smaller matrix does not fill a strip, and its time is that of the launches. */
    SMALLEST_ORDER = 256,
    /* The kernels count sheets in 32 bits. No GPU has the memory for a larger matrix. */
    LARGEST_ORDER = 1 << 19,
    /* A stored half up to this size may still be in an H100's L2 cache at the next call. */
    MOST_CACHED_BYTES = 24 << 20,
};

static bool is_mirrored(const matmul_factor *f) {
    return f->shape == SYMMETRIC || f->shape == HERMITIAN;
}

bool goes_by_mirrors(const visit *v, const matmul_arguments *m) {
    if (!is_mirrored(&m->left) && !is_mirrored(&m->right)) return false;
    /* The kernels need Hopper's instructions, and multiply all types as doubles. */
    if (!v->gpu->is_hopper || !v->gpu->has_fast_doubles) return false;
    /* The order of their sums follows the number of vectors. */
    if (is_batch_invariant(v->handle)) return false;
    int64_t vectors = is_mirrored(&m->left) ? m->right.rows : m->left.rows;
    return vectors <= MOST_VECTORS && m->terms >= SMALLEST_ORDER && m->terms <= LARGEST_ORDER;
}

static const number *first_of(location at) {
    assert(!at.list);
    return at.base + at.offset;
}

static mirror_arguments operands_of(const matmul_arguments *m) {
    bool from_left = is_mirrored(&m->left);
    const matmul_factor *a = from_left ? &m->left : &m->right;
    const matmul_factor *x = from_left ? &m->right : &m->left;
    assert(x->shape == GENERAL && !x->conjugated && m->c_shape == GENERAL);
    assert(!m->in_batch && !m->gate && !m->alpha_conjugated);
    return (mirror_arguments){.alpha = m->alpha,
                              .beta = m->beta,
                              .a = first_of(a->at),
                              .x = first_of(x->at),
                              .y = (number *)first_of(m->c.first),
                              .a_step = a->step,
                              .x_row_step = x->transposed ? 1 : x->step,
                              .x_vector_step = x->transposed ? x->step : 1,
                              .y_row_step = from_left ? m->c.row_step : m->c.column_step,
                              .y_vector_step = from_left ? m->c.column_step : m->c.row_step,
                              .order = (int)m->terms,
                              .vectors = (int)x->rows,
                              .lower = a->lower,
                              .hermitian = IS_COMPLEX && a->shape == HERMITIAN,
                              .conjugated = IS_COMPLEX && a->conjugated};
}

/* Cuts the stored half into strips and slices, and shares those out. Returns the number of shares.
 */
static int share_out(const gpu *g, int groups, mirror_arguments *p) {
    p->squares = (int)divide_up(p->order, SQUARE);
    p->strip_squares = strip_rows(groups) / SQUARE;
    p->strips = (int)divide_up(p->squares, p->strip_squares);
    p->slices = slices_before(p, p->strips);
    p->share_slices = (int)divide_up(p->slices, max(g->multiprocessors / p->panels, 1));
    return (int)divide_up(p->slices, p->share_slices);
}

void queue_mirrors(visit *v, const matmul_arguments *m) {
    mirror_arguments p = operands_of(m);
    int64_t all_groups = divide_up(p.vectors, GROUP_VECTORS);
    p.panels = (int)divide_up(all_groups, MOST_GROUPS);
    int groups = (int)divide_up(all_groups, p.panels);
    int shares = share_out(v->gpu, groups, &p);
    /* With several panels, a slice must stay in the cache until each has had it. */
    p.streams = p.panels == 1 && m->terms * m->terms / 2 * SCALAR_BYTES > MOST_CACHED_BYTES;

    int64_t sheets = first_direct_sheet(&p, shares - 1, p.strips - 1) + p.strip_squares;
    p.sheets = tsri_workspace(v, sheets * sheet_numbers(&p) * SCALAR_BYTES);

    launch_shape shape = {.name = TYPED(kernels_of_mirrors)[groups - 1],
                          .threads = MIRROR_THREADS,
                          .shared_bytes = mirror_shared_bytes(groups)};
    assert(shape.shared_bytes <= v->gpu->most_shared_bytes);
    LAUNCH_SHAPED(v, shape, (int64_t)shares * p.panels, &p);
    int64_t packs = (int64_t)p.squares * sheet_numbers(&p) / PACK;
    LAUNCH(v, "finish_mirrors", divide_up(packs * FINISH_LANES, THREADS), &p);
}
