/* Batches of small products: which are small, and their launches. */
#include "core/bits.h"
#include "cuda/matmul/matmul.h"
#include "cuda/matmul/member_arguments.h"

KERNELS_OF(members) = {"multiply_small_members", "multiply_staged_members", NULL};

enum {
    /* Up to this order a thread has a whole real member, and finishes it in fewer instructions than
     * a crew takes to find its places in shared memory. */
    LARGEST_DIRECT_MEMBER = 4,
    /* A smaller C would not fill even one fragment of a gang, however many terms it has. */
    FEWEST_FRAGMENT_ROWS = 8,
    /* The numbers in a block's shared memory. They hold the sums of the largest member, and in s
     * the whole factors of a member of order 32 for each warp. */
    STAGED_ROOM = ((SCALAR_BYTES == 16 ? 72 : 36) << 10) / SCALAR_BYTES,
    /* A slice has at least a sector of each line that runs along the terms. */
    FEWEST_SLICE_TERMS = 8,
};

bool has_small_members(const matmul_arguments *m) {
    return m->members > 1 && m->c_shape == GENERAL &&
           max(m->left.rows, m->right.rows) <= LARGEST_MEMBER;
}

static void queue_direct(visit *v, const matmul_arguments *m) {
    direct_arguments direct = {.product = *m,
                               .threads_down = (int)divide_up(m->left.rows, DIRECT_SIDE),
                               .threads_across = (int)divide_up(m->right.rows, DIRECT_SIDE)};
    int64_t threads = m->members * direct.threads_down * direct.threads_across;
    LAUNCH(v, "multiply_small_members", divide_up(threads, THREADS), &direct);
}

/* ---- Staged members ---- */

/* An odd number of units, which spreads neighbouring lines over the banks. The unit is a pack, or
 * the rows of a fragment that shared memory serves together. */
static int pitch_for(int64_t rows) {
    int unit = STAGES_FRAGMENTS ? 2 * PACK : PACK;
    return (int)(divide_up(rows, unit) | 1) * unit;
}

static int room_for(const staged_arguments *s, int64_t staged_terms) {
    int64_t factors = round_up(staged_terms, GANG_TERMS) * (s->left_pitch + s->right_pitch);
    return (int)max(factors, s->product.right.rows * s->left_pitch);
}

static int room_with_slices_of(const staged_arguments *s, int slice_terms) {
    int64_t terms = s->product.terms;
    return room_for(s, terms > slice_terms ? 2 * slice_terms : terms);
}

/* A block has as many crews as it has threads and room for, once each multiprocessor has a block.
 * A crew needs all its gangs, and a thread for each element of a line. */
static void form_crews(const gpu *g, staged_arguments *s) {
    const matmul_arguments *m = &s->product;
    int64_t longest_line = max(max(m->left.rows, m->right.rows), FEWEST_SLICE_TERMS);
    int64_t gangs = s->gangs_down.value * s->gangs_across;
    int64_t fewest_threads = max(gangs * GANG_THREADS, round_up(longest_line, GANG_THREADS));
    int least_room = room_with_slices_of(s, FEWEST_SLICE_TERMS);
    int64_t fitting = min(STAGED_THREADS / fewest_threads, STAGED_ROOM / least_room);
    s->crews = (int)min(fitting, divide_up(m->members, g->multiprocessors));
    assert(s->crews > 0);
    s->crew_threads = small_divisor_of(STAGED_THREADS / GANG_THREADS / s->crews * GANG_THREADS);
}

/* All the terms are one slice, if they can be. Otherwise a slice has a power of two, so that it
 * starts where a line of the caches does, if the factor does. */
static void cut_slices(staged_arguments *s) {
    int64_t terms = s->product.terms;
    int room = STAGED_ROOM / s->crews;
    int threads = s->crew_threads.value;
    if (terms <= threads && room_for(s, terms) <= room) {
        s->slice_terms = (int)round_up(terms, GANG_TERMS);
    } else {
        s->slice_terms = FEWEST_SLICE_TERMS;
        while (2 * s->slice_terms <= threads && room_with_slices_of(s, 2 * s->slice_terms) <= room)
            s->slice_terms *= 2;
    }
    s->crew_room = room_with_slices_of(s, s->slice_terms);
    assert(s->crew_room <= room);
}

static crew_cover cover_of(const staged_arguments *s, int64_t line_length, int64_t step,
                           int element_pitch, int line_pitch) {
    int lines_at_once = s->crew_threads.value / (int)line_length;
    assert(lines_at_once > 0);
    /* The step of a matrix with one line may be anything, and is never taken. */
    uint64_t turn_bytes = (uint64_t)step * lines_at_once * SCALAR_BYTES;
    return (crew_cover){.length = small_divisor_of(line_length),
                        .lines_at_once = lines_at_once,
                        .turn_bytes = (int64_t)turn_bytes,
                        .element_pitch = element_pitch,
                        .line_pitch = line_pitch,
                        .turn_pitch = lines_at_once * line_pitch};
}

static crew_cover cover_of_slice(const staged_arguments *s, const matmul_factor *f, int pitch) {
    if (f->transposed) return cover_of(s, s->slice_terms, f->step, pitch, 1);
    return cover_of(s, f->rows, f->step, 1, pitch);
}

static void queue_staged(visit *v, const matmul_arguments *m) {
    staged_arguments s = {.product = *m,
                          .left_pitch = pitch_for(m->left.rows),
                          .right_pitch = pitch_for(m->right.rows),
                          .gangs_down = small_divisor_of(divide_up(m->left.rows, GANG_ROWS)),
                          .gangs_across = (int)divide_up(m->right.rows, GANG_COLUMNS)};
    form_crews(v->gpu, &s);
    cut_slices(&s);
    s.left = cover_of_slice(&s, &m->left, s.left_pitch);
    s.right = cover_of_slice(&s, &m->right, s.right_pitch);
    s.c = cover_of(&s, m->left.rows, m->c.column_step, 1, s.left_pitch);
    launch_shape shape = {.name = "multiply_staged_members",
                          .threads = STAGED_THREADS,
                          .shared_bytes = s.crews * s.crew_room * SCALAR_BYTES};
    LAUNCH_SHAPED(v, shape, divide_up(m->members, s.crews), &s);
}

/* ---- Chains ---- */

static bool is_general(const matmul_arguments *m) {
    return m->left.shape == GENERAL && m->right.shape == GENERAL;
}

static bool repays_staging(const matmul_arguments *m) {
    int64_t order = max(m->left.rows, m->right.rows);
    if (STAGES_FRAGMENTS) return order >= FEWEST_FRAGMENT_ROWS;
    return max(order, m->terms) > LARGEST_DIRECT_MEMBER;
}

static void queue_chain(visit *v, const matmul_arguments *m) {
    if (is_general(m) && repays_staging(m))
        queue_staged(v, m);
    else
        queue_direct(v, m);
    v->has_written = true;
}

static void skip_terms(matmul_factor *f, int64_t terms) {
    f->at.offset += terms * (f->transposed ? 1 : f->step);
}

/* A launch sums its terms as one chain. In batch-invariant mode the chains are the CPU's, which
 * enter C in turn. */
void queue_small_members(visit *v, matmul_arguments *m) {
    assert(m->c.row_step == 1 && m->c_shape == GENERAL && !m->alpha_conjugated && m->terms > 0);
    matmul_arguments product = *m;
    bool has_short_chains = is_batch_invariant(v->handle) && is_general(&product);
    int64_t terms_left = m->terms;
    for (; has_short_chains && terms_left > DEPTH; terms_left -= DEPTH) {
        product.terms = DEPTH;
        queue_chain(v, &product);
        skip_terms(&product.left, DEPTH);
        skip_terms(&product.right, DEPTH);
        product.beta = (multiplier){.value = 1};
    }
    product.terms = terms_left;
    queue_chain(v, &product);
}
