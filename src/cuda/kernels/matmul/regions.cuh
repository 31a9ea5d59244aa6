/* Level-3 products: gemm, symm and the rank-k updates.
 *
 * An item is one region of C, for all terms or for one split of them. The block keeps its sums in
 * registers. Shared memory is a ring of stages, each with a slice of both factors:
 *
 *     | being multiplied | landing | landing | being asked for |
 *
 * The copies are spread between the multiply-adds, and each step's operands are loaded during the
 * step before. So the one barrier of a slice stands before its last step, when the block has loaded
 * all that it needs of that stage.
 *
 * An element is summed in chains, each from +0 over ascending terms. As a rule an item is one
 * chain. In batch-invariant mode the chains are the CPU's, and enter C in turn as they do there.
 *
 *     places.cuh      which region an item has
 *     slices.cuh      from the factors to shared memory
 *     steps.cuh       from there to the sums
 *     delivery.cuh    from the sums to C
 *
 * Throughout, the shape `s` is a constant. */
#pragma once

#include "cuda/kernels/matmul/delivery.cuh"
#include "cuda/kernels/matmul/slices.cuh"
#include "cuda/kernels/matmul/steps.cuh"

/* The copies of a slice come in at most so many bursts. Fewer would hold up the loads from shared
 * memory for longer, and each costs three idle instructions that nvcc puts before it. */
enum { MOST_BURSTS = 4 };

/* How both factors come in. */
typedef struct {
    source left, right;
    reader left_reader, right_reader;
    int aimed_until; /* the term at which the readers must be aimed again */
} feed;

DEVICE feed feed_of(region_shape s, const matmul_arguments *p, region r, int64_t first, int terms) {
    source left = {.rows = s.rows,
                   .slice_terms = s.terms,
                   .threads = s.threads,
                   .factor = &p->left,
                   .member = r.member,
                   .top = r.top,
                   .first = first,
                   .terms = terms,
                   .padding = 0};
    source right = left;
    right.rows = s.columns;
    right.factor = &p->right;
    right.top = r.left;
    right.padding = -left.padding;
    return (feed){.left = left, .right = right};
}

DEVICE number *right_slice(const feed *f, number *stage) {
    return stage + TERM_AT(f->left.rows, f->left.slice_terms);
}

/* Comes before the copies of the slices at `term`. */
DEVICE void open_slices(feed *f, int term, number *stage) {
    if (__builtin_expect(term != f->aimed_until, 1)) return;
    int left = aim_reader(f->left, term, stage, &f->left_reader);
    int right = aim_reader(f->right, term, right_slice(f, stage), &f->right_reader);
    f->aimed_until = term + (left < right ? left : right);
}

/* Starts one of so many equal `parts` of their copies. Both numbers are constants. */
DEVICE void copy_part(int part, int parts, feed *f, number *stage) {
    int left_turns = turns_of(f->left);
    int turns = left_turns + turns_of(f->right);
    UNROLLED (turn, turns) {
        if (turn * parts / turns != part) continue;
        if (turn < left_turns)
            take_turn(f->left, turn, &f->left_reader, stage);
        else
            take_turn(f->right, turn - left_turns, &f->right_reader, right_slice(f, stage));
    }
    if (part == parts - 1) commit_copies();
}

/* Waits until the whole block may use the oldest slices in flight, which are those at `term`. */
DEVICE void await_slices(region_shape s, const feed *f, int term, number *stage) {
    await_copies(s.stages - 2);
    if (needs_amending(f->left.factor)) amend_slice(f->left, term, stage);
    if (needs_amending(f->right.factor)) amend_slice(f->right, term, right_slice(f, stage));
    __syncthreads();
}

/* Adds the feed's terms to the sums. It ends with no copy in flight. */
DEVICE void sum_chain(region_shape s, seat own, feed f, number *shared, register_block sums) {
    int steps = s.terms / step_terms(s);
    /* The last step has no copies, since they must be committed before its barrier. */
    int bursts = steps > MOST_BURSTS ? MOST_BURSTS : steps - 1;
    int spacing = steps / bursts;
    int last_stage = (s.stages - 1) * STAGE_SIZE(s);
    ROLLED (int stage = 0; stage < s.stages - 1; stage++) {
        open_slices(&f, stage * s.terms, shared + stage * STAGE_SIZE(s));
        copy_part(0, 1, &f, shared + stage * STAGE_SIZE(s));
    }
    await_slices(s, &f, 0, shared);
    step_operands held[2];
    load_step(s, 0, own, shared, &held[0]);

    int reading = 0;
    int writing = last_stage;
    ROLLED (int term = 0; term < f.left.terms; term += s.terms) {
        open_slices(&f, term + (s.stages - 1) * s.terms, shared + writing);
        UNROLLED (step, steps) {
            if (step == steps - 1) {
                writing = reading;
                reading = reading == last_stage ? 0 : reading + STAGE_SIZE(s);
                await_slices(s, &f, term + s.terms, shared + reading);
            }
            load_step(s, (step + 1) % steps, own, shared + reading, &held[(step + 1) % 2]);
            if (step % spacing == 0 && step < steps - 1)
                copy_part(step / spacing, bursts, &f, shared + writing);
            multiply_step(s, own, &held[step % 2], sums);
        }
    }
}

/* Sums that are stored as packs must lie in neighbouring registers. Most multiply-adds would then
 * have two operands in one bank of registers, and take two cycles. So the sums are multiplied by a
 * 1 that the compiler cannot see, which lets it keep them wherever it likes until then. */
DEVICE void set_free(seat own, const region_arguments *p, register_block sums) {
    real one = p->chain_terms > 0;
    EACH_SUM (own.down, own.across) sums[j][i] = real_multiple(one, sums[j][i]);
}

DEVICE void multiply_item(region_shape s, const region_arguments *p, int64_t item) {
    const matmul_arguments *product = &p->product;
    number *shared = (number *)dynamic_shared_memory();
    /* The split items go through all their regions for one split, and then on to the next. */
    int64_t slot = item - p->whole_regions;
    bool is_split = slot >= 0;
    int64_t split = is_split ? slot / p->split_regions : 0;
    region r = region_of(s.rows, s.columns, p, item - split * p->split_regions);
    if (r.left >= product->right.rows) return;
    int64_t first = split * p->split_terms;
    int64_t end = is_split ? least(first + p->split_terms, product->terms) : product->terms;
    if (equals(alpha_of(product), 0)) end = first;

    do {
        seat own = seat_of(s);
        register_block sums;
        EACH_SUM (own.down, own.across) sums[j][i] = zero();
        int terms = (int)least(end - first, p->chain_terms);
        __syncthreads(); /* the sums before these have left shared memory */
        if (terms > 0) sum_chain(s, own, feed_of(s, product, r, first, terms), shared, sums);
        if (!s.by_tensor_cores) set_free(own, p, sums);
        if (is_split) {
            int columns = (int)least(product->right.rows - r.left, s.columns);
            number *to = p->workspace + slot * s.rows * s.columns;
            lay_out_sums(own.down, own.across, sums, columns, (pack *)to, s.rows / PACK);
            return;
        }
        __syncthreads();
        lay_out_sums(own.down, own.across, sums, s.columns, (pack *)shared, SUMS_PITCH(s) / PACK);
        __syncthreads();
        target t = target_of(s.rows, s.columns, product, r);
        if (first > 0) t.beta = from_real(1);
        deliver(s, &t, product->c.by_rows, shared);
        first += p->chain_terms;
    } while (first < end);
}

/* Only finish_matmul is let in early. Blocks of another product would crowd onto the
 * multiprocessors that have room first, and leave others without any. */
#define REGION_KERNEL(name, NAME, shape)                                                           \
    SHAPED_KERNEL(name, region_arguments, THREADS_OF(NAME), NAME##_BLOCKS) {                       \
        if (leaves_c_alone(&p.product)) return;                                                    \
        if (p.splits > 0) admit_next_kernel();                                                     \
        EACH_ITEM (p) multiply_item(shape, &p, item);                                              \
    }

REGION_KERNEL(multiply_wide_regions, WIDE, SHAPE_OF(WIDE))
REGION_KERNEL(multiply_middle_regions, MIDDLE, SHAPE_OF(MIDDLE))
REGION_KERNEL(multiply_little_regions, LITTLE, SHAPE_OF(LITTLE))
REGION_KERNEL(multiply_narrow_regions, NARROW, SHAPE_OF(NARROW))
#if HAS_PORTABLE_KERNELS
REGION_KERNEL(multiply_middle_portably, MIDDLE, SHAPE_WITH(MIDDLE, false))
REGION_KERNEL(multiply_little_portably, LITTLE, SHAPE_WITH(LITTLE, false))
#endif
