/* How the tiles of one call must fit together: shapes, bounds and overlap. */
#include "api/footprint.h"
#include "api/tile/tile.h"

bool tsri_check_shape(const char *routine, const char *name, const tsr_tile *tile, int64_t rows,
                      int64_t cols, const char *reason) {
    return (tile->rows == rows && tile->cols == cols) ||
           REFUSE_IN(routine,
                     "%s is %" PRId64 " by %" PRId64 ", must be %" PRId64 " by %" PRId64 " %s",
                     name, tile->rows, tile->cols, rows, cols, reason);
}

bool tsri_check_scales(const char *routine, const char *name, const tsr_tile *scales, int64_t lines,
                       int64_t length) {
    if (!tsri_check_tile(routine, name, scales)) return false;
    if (scales->type != TSR_E8M0)
        return REFUSE_IN(routine, "%s.type is %s, must be e8m0", name,
                         tsri_type_name(scales->type));
    int64_t blocks = (int64_t)(((uint64_t)length + MX_BLOCK - 1) / MX_BLOCK);
    return tsri_check_shape(routine, name, scales, lines, blocks,
                            "for a scale to each block of 32");
}

bool tsri_check_bounds(const char *routine, region r) {
    return (r.row >= 0 && r.col >= 0 && r.row <= r.tile->rows - r.rows &&
            r.col <= r.tile->cols - r.cols) ||
           REFUSE_IN(routine,
                     "the region of %" PRId64 " by %" PRId64 " at row %" PRId64 ", col %" PRId64
                     " is out of bounds, must lie within %s, which is %" PRId64 " by %" PRId64,
                     r.rows, r.cols, r.row, r.col, r.name, r.tile->rows, r.tile->cols);
}

bool tsri_check_data(const char *routine, region r) {
    int bytes = (bits_of(r.tile->type) + 7) / 8;
    if (!r.tile->data) return REFUSE_IN(routine, "%s is null, must point to memory", r.name);
    return ((uintptr_t)r.tile->data & (bytes - 1)) == 0 ||
           REFUSE_IN(routine, "%s is misaligned, must be aligned to %d bytes", r.name, bytes);
}

/* Runs of bytes that cover the region, one for each step of the pitch. In NZ, ZN and ZZ2 they
 * take in the whole width of each strip that the region meets. */
static footprint footprint_of(region r) {
    tile_view view = tsri_view_of(r);
    bool by_columns = pitch_counts_rows(r.tile->layout);
    const tile_axis *lines = by_columns ? &view.across : &view.down;
    const tile_axis *along = by_columns ? &view.down : &view.across;
    int64_t count = by_columns ? r.cols : r.rows;
    int64_t bits = bits_of(view.type);
    /* The ends of one run, in elements from the start of its first line. */
    int64_t first = index_along(along, 0);
    int64_t last = index_along(along, (by_columns ? r.rows : r.cols) - 1);
    int64_t stride = lines->step;
    if (lines->group_log2 != UNGROUPED) { /* a run is then a whole group of lines */
        int64_t place = place_in_group(lines, 0);
        first -= place * lines->step;
        last += (left_in_group(lines, 0) - 1) * lines->step;
        count = ((place + count - 1) >> lines->group_log2) + 1;
        stride = lines->group_step;
    }
    int64_t start = index_along(lines, 0);
    int64_t begin = (start + first) * bits / 8;
    if (stride * bits % 8 != 0) { /* runs start in either half of a byte, so take them as one */
        last += (count - 1) * stride;
        count = 1;
    }
    int64_t end = (start + last) * bits / 8 + (bits + 7) / 8;
    return (footprint){r.name, view.data + begin, .run = end - begin, .runs = count,
                       .stride = stride * bits / 8};
}

/* From the byte of the region's first element to just after its last. */
static footprint extent_of(region r) {
    tile_view view = tsri_view_of(r);
    int64_t bits = bits_of(view.type);
    int64_t begin = index_of(&view, 0, 0) * bits / 8;
    int64_t end = index_of(&view, r.rows - 1, r.cols - 1) * bits / 8 + (bits + 7) / 8;
    return (footprint){r.name, view.data + begin, .run = end - begin, .runs = 1};
}

/* The distance wraps round, so that it serves for either order of the two. */
static bool extents_meet(region one, region other) {
    footprint a = extent_of(one);
    footprint b = extent_of(other);
    uintptr_t distance = (uintptr_t)b.start - (uintptr_t)a.start;
    return distance < (uintptr_t)a.run || -distance < (uintptr_t)b.run;
}

/* Cuts off and returns half of a region. Single rows come first, or columns where those are
 * contiguous, because their footprints fit best. */
static region take_half(region *r) {
    bool by_columns = r->tile->layout == TSR_DN || r->tile->layout == TSR_ZN;
    bool cuts_rows = by_columns ? r->cols == 1 : r->rows > 1;
    region half = *r;
    if (cuts_rows) {
        half.rows /= 2;
        r->row += half.rows;
        r->rows -= half.rows;
    } else {
        half.cols /= 2;
        r->col += half.cols;
        r->cols -= half.cols;
    }
    return half;
}

/* A footprint may cover more than its region, so where two meet, the larger region is halved. The
 * extent of a single element is exact. */
static __attribute__((cold)) bool share_a_byte(region one, region other) {
    while (extents_meet(one, other) &&
           tsri_shares_memory(footprint_of(one), footprint_of(other), 1)) {
        region *larger = one.rows * one.cols > other.rows * other.cols ? &one : &other;
        if (larger->rows * larger->cols == 1) return true;
        region half = take_half(larger);
        if (share_a_byte(half, larger == &one ? other : one)) return true;
    }
    return false;
}

bool tsri_check_input(const char *routine, region input, region output) {
    if (!tsri_check_data(routine, input)) return false;
    return !extents_meet(output, input) || !share_a_byte(output, input) ||
           REFUSE_IN(routine, "%s overlaps %s, must share no memory with it", output.name,
                     input.name);
}
