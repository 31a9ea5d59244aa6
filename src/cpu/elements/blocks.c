/* geam with a transposed operand: cutting one thread's part of C into blocks that suit the caches.
 *
 * op(A) lies along the rows and C down the columns, so neither can be gone through in its own
 * order. The part is cut into sections of a few hundred columns, and each section into slabs of
 * rows:
 *
 *     |<---- section ---->|<---- section ---->|
 *     +-------------------+-------------------+
 *     | slab 0   ------>  | slab 3            |     A slab goes from left to right. Meanwhile, the
 *     | slab 1            | slab 4            |     L1 cache holds a line of each of its rows of
 *     | slab 2            | slab 5            |     op(A), and the TLB the section's pages of C.
 *     +-------------------+-------------------+
 */
#include "cpu/elements/blocks.h"

KERNEL_FAMILY(element_kernels)

/* The pages of this many columns of C stay in the TLB while its rows go by. */
enum { SECTION_COLUMNS = 768 };

/* The rows of the slab that starts at `top`, which are about `height`. If the columns of C agree on
 * where their cache lines start, the first slab is cut so that the others start there. No slab is
 * lower than a patch, unless the whole part is. */
INLINE range slab_at(const element_block *part, int64_t top, int64_t height) {
    int64_t head = scalars_to_cache_line(part->c);
    bool aligns = top == 0 && head != 0 && part->ldc % CACHE_LINE == 0;
    int64_t end = aligns ? head + CACHE_LINE : top + height;
    return (range){top, end + PATCH_ROWS <= part->rows ? end : part->rows};
}

/* ---- Straight into C ---- */

/* Rows that lie a multiple of 2^k bytes apart fall into few sets of the L1 cache, which can then
 * hold a line of only SMALLEST_L1_BYTES / 2^k of them. So a slab is as high as that, within these
 * bounds. Where the L2 cache is small too, a crowded slab costs more, and is lower still. */
enum { HIGHEST_SLAB = 128, LOW_SLAB = 32, LOWEST_SLAB = 16 };

INLINE bool has_small_l2(void) { return machine()->l2_bytes <= machine()->operands.within_l2; }

INLINE int64_t slab_height_for(const element_operand *x) {
    if (!x->transposed) return HIGHEST_SLAB;
    int64_t rows_held = (SMALLEST_L1_BYTES / SCALAR_BYTES) >> min(__builtin_ctzll(x->step), 31);
    if (rows_held > LOW_SLAB) return min(rows_held, HIGHEST_SLAB);
    return has_small_l2() ? LOWEST_SLAB : LOW_SLAB;
}

/* Whether even the lowest slab is too high. Four patches of floats share each cache line of op(A).
 * If its rows lie whole pages apart, each patch would come back to the line and find it gone. */
INLINE bool is_crowded(const element_block *part) {
    return CACHE_LINE / PATCH_COLUMNS > 2 && has_small_l2() &&
           part->a.step % (PAGE_BYTES / SCALAR_BYTES) == 0;
}

static void combine_directly(const element_kernels *kernels, const element_block *part,
                             range columns) {
    int64_t height = min(slab_height_for(&part->a), slab_height_for(&part->b));
    int64_t top = 0;
    while (top < part->rows) {
        range rows = slab_at(part, top, height);
        element_block slab = block_within(part, rows, columns);
        kernels->combine_transposed(&slab);
        top = rows.end;
    }
}

/* ---- Through a buffer, which lets each element be stored once, and in whole cache lines ---- */

/* The buffer is on the stack, and within the L1 cache. */
enum { BUFFER_SCALARS = SMALLEST_L1_BYTES / SCALAR_BYTES };

/* A slab has eight cache lines of rows, or four, and one more that it may share with the next. */
enum { STAGED_HEIGHT = 9 * CACHE_LINE, LOW_STAGED_HEIGHT = 5 * CACHE_LINE };

/* A lower slab makes wider blocks, which read longer runs of each row of op(A). */
INLINE int64_t staged_height_for(const element_block *part) {
    bool is_low = part->streams ? part->formula != SUMMED : is_crowded(part);
    return is_low ? LOW_STAGED_HEIGHT : STAGED_HEIGHT;
}

/* Turns one of the block's operands into the buffer, and makes it point there. */
INLINE void stage(const element_kernels *kernels, const element_block *block, element_operand *x,
                  scalar *buffer, int64_t ld) {
    kernels->stage(&(element_block){.formula = COPIED,
                                    .rows = block->rows,
                                    .columns = block->columns,
                                    .a = *x,
                                    .c = buffer,
                                    .ldc = ld,
                                    .far = block->far});
    x->start = buffer;
    x->step = ld;
    x->transposed = false;
}

NOT_INLINE void combine_through_buffer(const element_kernels *kernels, const element_block *part,
                                       range columns) {
    _Alignas(CACHE_LINE_BYTES) scalar buffer[BUFFER_SCALARS];
    int64_t height = staged_height_for(part);
    /* The last slab may be up to a patch higher than the others. */
    int64_t ld = min(height + PATCH_ROWS, round_up(part->rows, CACHE_LINE));
    int64_t room = part->b.transposed ? BUFFER_SCALARS / 2 : BUFFER_SCALARS; /* for each operand */
    int64_t width = (room / ld) & -CACHE_LINE;
    /* If the columns of C disagree on where their cache lines start, no cut between slabs suits
     * them all. The slabs then overlap, and the kernel makes the cut in each column. */
    bool overlaps = part->streams && part->ldc % CACHE_LINE != 0;
    int64_t top = 0;
    while (true) {
        range rows = slab_at(part, top, height);
        assert(length_of(rows) <= ld);
        for (int64_t j = columns.begin; j < columns.end; j += width) {
            element_block block = block_within(part, rows, piece_at(j, width, columns.end));
            block.shares_top = overlaps && rows.begin > 0;
            block.shares_bottom = overlaps && rows.end < part->rows;
            if (block.b.transposed) stage(kernels, &block, &block.b, buffer + room, ld);
            stage(kernels, &block, &block.a, buffer, ld);
            kernels->combine(&block);
        }
        if (rows.end == part->rows) return;
        top = overlaps ? rows.end - CACHE_LINE : rows.end;
    }
}

/* ---- Either way ---- */

/* Patches overlap, so they store some elements twice. That rules out working in place, and stores
 * that pass the caches by. */
INLINE bool suits_patches(const element_block *part) {
    return !part->streams && !is_in_place(part) && !is_crowded(part) && part->rows >= PATCH_ROWS &&
           part->columns >= PATCH_COLUMNS;
}

INLINE void combine_by_sections(const element_kernels *kernels, const element_block *part) {
    bool is_direct = suits_patches(part);
    range columns = {0, 0};
    while (columns.end < part->columns) {
        columns = (range){columns.end, columns.end + SECTION_COLUMNS};
        /* A rest of less than a cache line joins the last section. */
        if (columns.end + CACHE_LINE > part->columns) columns.end = part->columns;
        if (is_direct)
            combine_directly(kernels, part, columns);
        else
            combine_through_buffer(kernels, part, columns);
    }
}

void combine_part(const element_block *part) {
    assert(part->a.transposed || !part->b.transposed);
    const element_kernels *kernels = active_element_kernels();
    if (part->a.transposed)
        combine_by_sections(kernels, part);
    else
        kernels->combine(part);
    if (part->streams) kernels->fence();
}
